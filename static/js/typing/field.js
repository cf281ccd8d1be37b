// Reading, changing and drawing over an <input> or <textarea>.
const ANDROID = /Android/.test(navigator.userAgent);
export const APPLE = /Mac/.test(navigator.userAgent);

export function aroundCaret({ value, selectionStart, selectionEnd }) {
  return { before: value.slice(0, selectionStart), after: value.slice(selectionEnd) };
}

/** Gives the focused field this text and caret, in one step that Ctrl+Z undoes and that frameworks notice. */
export function rewrite(field, { before, after }) {
  const old = field.value;
  const next = before + after;
  let start = 0;
  let kept = 0;
  while (start < before.length && old[start] === next[start]) start++;
  while (kept < after.length && kept < old.length - start && old.at(-1 - kept) === next.at(-1 - kept)) kept++;
  if (/[\ud800-\udbff]/.test(old[start - 1])) start--; // Never half of a surrogate pair.
  // Only replacing the whole word ends its composition.
  while (ANDROID && start && /[\p{sc=Latin}'’]/u.test(old[start - 1])) start--;
  const text = next.slice(start, next.length - kept);
  select(field, start, old.length - kept);
  // Deprecated, yet still the only edit that enters the browser's undo history.
  if (old !== next) document.execCommand(text ? "insertText" : "delete", false, text);
  select(field, before.length, before.length);
}

function select(field, start, end) {
  // Moving the caret away first ends the run of typing, which would otherwise be undone together with the edit.
  field.setSelectionRange(0, 0);
  field.setSelectionRange(start, end);
}

/** Whether a key belongs to an input method. Safari ends the composition first, then reports its Enter as 229. */
export const isImeKey = (event) => event.isComposing || event.keyCode === 229;

// Lower case after Chinese, or straight after an emoji or a number, unless as in "3pm" or "4th".
const PINYIN_PLACE = /([\p{sc=Han}\u3000-\u303f\uff00-\uffef]\P{L}*|[\p{So}\p{Sk}\ufe0f\u20e3]|\d(?!([apck]m|st|[nr]d|th|kg)$))[a-z']*$/u;

/** Whether an input event leaves a word unfinished. Android keyboards compose English words too, and those are text. */
export function composesPinyin({ isComposing, data }, field) {
  const oneWord = /^\p{sc=Latin}*(['’]([stdm]|re?|ve?|ll?)?)?$/u.test(data ?? "");
  return isComposing && !(ANDROID && oneWord && !PINYIN_PLACE.test(aroundCaret(field).before.slice(-40)));
}

const COPIED = `fontFamily fontSize fontStyle fontWeight fontStretch fontVariant fontFeatureSettings letterSpacing
  wordSpacing lineHeight lineBreak wordBreak overflowWrap whiteSpace textAlign textIndent textTransform tabSize
  direction color paddingTop paddingRight paddingBottom paddingLeft`.split(/\s+/);

function add(parent, tag, css) {
  const element = parent.appendChild(document.createElement(tag));
  element.style.cssText = css;
  return element;
}

/** An unseen copy of the field lies over it, so that grey text can be set where its caret is. */
export class Ghost {
  constructor(field, parent) {
    this.field = field;
    this.box = add(parent, "div", "position:absolute;left:0;top:0;box-sizing:border-box;overflow:clip;pointer-events:none");
    this.box.ariaHidden = true;
    this.page = add(this.box, "div", "position:relative");
    this.before = add(this.page, "span", "visibility:hidden");
    // It has no width, so the copy wraps just as the field does.
    this.caret = add(this.page, "span", "display:inline-block;width:0;text-indent:0;white-space:pre;opacity:.5");
    this.caret.className = "ghost";
    this.after = add(this.page, "span", "visibility:hidden");
  }

  draw({ before, after }, text) {
    const { field, box, page } = this;
    const style = getComputedStyle(field);
    const [to, from] = [field.getBoundingClientRect(), box.getBoundingClientRect()];
    const layout = Object.fromEntries(COPIED.map((name) => [name, style[name]]));
    layout.left = `${parseFloat(box.style.left) + to.left + field.clientLeft - from.left}px`;
    layout.top = `${parseFloat(box.style.top) + to.top + field.clientTop - from.top}px`;
    layout.width = `${to.width - field.offsetWidth + field.clientWidth}px`;
    layout.height = `${field.clientHeight}px`;
    if (field.tagName === "INPUT") {
      layout.whiteSpace = "pre";
      layout.lineHeight = `${field.clientHeight - parseFloat(style.paddingTop) - parseFloat(style.paddingBottom)}px`;
    }
    page.style.translate = `${-field.scrollLeft}px ${-field.scrollTop}px`;
    Object.assign(box.style, layout);
    // Word joiners give an empty line a box to measure.
    this.before.textContent = `${before}\u2060`;
    this.after.textContent = `${after}\u2060`;
    this.caret.textContent = this.text = text;
  }

  /** Whether an arrow key has a line to move the caret to, above (-1) or below (1). */
  hasLine(direction) {
    const boxes = (direction < 0 ? this.before : this.after).getClientRects();
    return boxes.length > 1 && boxes[boxes.length - 1].top > boxes[0].top;
  }
}
