// The strip of suggestions. Its options are slotted, so that the field's ARIA attributes can name them.
// A shadow root's !important rules outrank every rule of the page.
const STYLES = `
:host{all:initial;position:fixed;left:0;top:0;z-index:2147483647;--bg:#fffdf9;--ink:#22241f;--lit:#e0eee7;--bar:#1c6558}
:host([data-dark]){--bg:#1e2220;--ink:#ebe9e1;--lit:#1f3932;--bar:#7fcbb5}
:host([hidden]){visibility:hidden}
:host::backdrop{display:none}
slot{position:absolute;display:flex;flex-wrap:wrap;gap:2px;box-sizing:border-box;width:max-content;
max-width:min(560px,100vw - 16px);padding:4px;border:1px solid #8885;border-radius:11px;background:var(--bg);
box-shadow:0 8px 24px -6px #0004}
::slotted(*){all:initial;visibility:inherit;padding:5px 10px 8px;border-radius:7px;color:var(--ink);cursor:pointer;
font:15px/1.4 system-ui,sans-serif;overflow-wrap:anywhere;
background:linear-gradient(90deg,var(--bar) var(--xiawen-share),#8883 0) 50% calc(100% - 4px)/calc(100% - 20px) 2px no-repeat}
::slotted(:hover),::slotted([aria-selected=true]){background-color:var(--lit)}
::slotted([aria-selected=true]){outline:1px solid var(--bar)}`;

export function popup() {
  const list = document.createElement("xiawen-list");
  Object.assign(list, { id: `xiawen-${Math.random().toString(36).slice(2)}`, role: "listbox", popover: "manual" });
  list.ariaLabel = navigator.language.startsWith("zh") ? "输入建议" : "Suggestions";
  const shadow = list.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES.replace(/[;}]/g, "!important$&"));
  shadow.adoptedStyleSheets = [sheet];
  const strip = shadow.appendChild(document.createElement("slot"));
  // A pick must not look like a click outside the page's menu.
  for (const type of ["pointerdown", "mousedown", "click"]) list.addEventListener(type, (event) => event.stopPropagation());

  return {
    list,
    ghostParent: shadow,
    /** Beside a modal dialog it would be inert; as a popover nothing clips it. */
    open(field) {
      (field.closest("dialog") ?? document.body).append(list);
      list.showPopover?.();
      list.toggleAttribute("data-dark", getComputedStyle(field).color.match(/[\d.]+/)[0] > 150);
    },
    fill(suggestions) {
      list.replaceChildren(...suggestions.map((suggestion, index) => {
        const option = document.createElement("xiawen-option");
        Object.assign(option, { id: `${list.id}-${index}`, role: "option", textContent: suggestion.text });
        Object.assign(option.dataset, suggestion);
        option.style.setProperty("--xiawen-share", `${100 * suggestion.probability}%`);
        return option;
      }));
    },
    drawn({ field, ghost }) {
      const [caret, box, origin] = [ghost.after.getClientRects()[0], field.getBoundingClientRect(), list.getBoundingClientRect()];
      if (list.hidden || !caret) return;
      const edge = field.tagName === "INPUT" ? box : caret;
      const below = Math.min(edge.bottom, box.bottom) + 6;
      const fits = below + strip.offsetHeight < visualViewport.offsetTop + visualViewport.height;
      const left = Math.max(8, Math.min(caret.left - 14, document.documentElement.clientWidth - strip.offsetWidth - 8));
      strip.style.translate = `${left - origin.left}px ${(fits ? below : edge.top - strip.offsetHeight - 6) - origin.top}px`;
    },
  };
}
