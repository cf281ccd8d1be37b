// Follows the focus, so that fields added later need no watching.
import { Completer } from "../typing/completer.js";
import { popup } from "./popup.js";

const VISITOR = "X-Xiawen-Visitor";
const TIMEOUT_MS = 3000;
const SECRET = /(^|[^a-z])(cc|pin|otp|cv[vc]2?|csc|iban|ssn|pwd|pass|expiry)([^a-z]|$)|pass(word|wd|code|phrase)|one-time-code|(credit|debit).?card|card.?(n[uo]|holder)|security.?code|密码|卡号|验证码/i;
const secrets = new WeakSet(); // A "show password" button makes a text field of a password field.

function isSecret(field) {
  const names = [field.getAttribute("autocomplete")];
  if (field.tagName === "INPUT") names.push(field.name, field.id, field.placeholder, field.ariaLabel, field.labels?.[0]?.textContent);
  if (field.type === "password" || SECRET.test(names.join(" ").replace(/([a-z])([A-Z])/g, "$1-$2"))) secrets.add(field);
  return secrets.has(field);
}

const isOurs = (field) =>
  field.matches?.("input[data-xiawen],textarea[data-xiawen]") && !isSecret(field) &&
  /^(text|textarea|search)$/.test(field.type) && !field.readOnly;

/** Calls the API. On another site, a key and a signed visitor id stand in for cookies. */
function client({ root, model, key }) {
  const storageKey = `xiawen:${root}:${model}`;
  let visitor, warned;

  function remember(id) {
    try {
      if (id) localStorage[storageKey] = id;
      visitor = localStorage[storageKey];
    } catch {
      visitor = id ?? visitor; // Storage is blocked: the id lasts as long as the page.
    }
  }

  /** The reply's JSON, or null if there is none to be had. */
  return async (call, body, keepalive) => {
    try {
      remember();
      const reply = await fetch(new URL(`api/models/${encodeURIComponent(model)}/${call}`, root), {
        method: "POST",
        headers: { "Content-Type": "application/json", ...(key && { "X-Xiawen-Key": key, ...(visitor && { [VISITOR]: visitor }) }) },
        body: JSON.stringify(body),
        credentials: key ? "omit" : "same-origin",
        keepalive, // A form's submit may leave the page.
        signal: keepalive ? null : AbortSignal.timeout(TIMEOUT_MS),
      });
      remember(reply.headers.get(VISITOR));
      const answer = await reply.json();
      if (!reply.ok) throw answer.error;
      return answer;
    } catch (error) {
      if (warned !== `${error}`) console.warn("Xiawen:", (warned = `${error}`));
      return null;
    }
  };
}

export function start(settings) {
  const post = client(settings);
  const view = popup();
  let detach;

  function attach(field) {
    detach?.();
    if (!isOurs(field)) return;
    const wanted = { "aria-autocomplete": "both", "aria-controls": view.list.id, autocomplete: "off" };
    const added = Object.keys(wanted).filter((name) => !field.hasAttribute(name));
    for (const name of added) field.setAttribute(name, wanted[name]);
    view.open(field);
    const completer = new Completer({
      field,
      list: view.list,
      ghostParent: view.shadow,
      drawn: view.place,
      async ask(text, reply) {
        const answer = isOurs(field) && (await post("suggest", { text }));
        if (answer && !reply.outdated()) view.fill(answer.suggestions);
        reply.done(answer);
      },
    });
    detach = () => {
      detach = null;
      completer.destroy();
      view.list.remove();
      for (const name of added) field.removeAttribute(name);
    };
  }

  /** Each line is a message of its own. */
  async function learn(text, field) {
    if (typeof text !== "string" || (field?.nodeType && isSecret(field))) return false;
    const lines = text.split("\n").filter((line) => line.trim());
    const answers = await Promise.all(lines.map((line) => post("messages", { text: line }, true)));
    return answers.length > 0 && answers.every(Boolean);
  }

  // Captured, so that a field is read before the page's own handler clears it.
  const submitted = new WeakMap();
  addEventListener("submit", ({ target }) => {
    for (const field of [...target.elements].filter(isOurs)) {
      if (submitted.get(field) !== field.value) learn(field.value); // A double click counts once.
      submitted.set(field, field.value);
    }
  }, true);
  addEventListener("input", ({ target }) => submitted.delete(target), true);
  addEventListener("focusin", ({ target }) => attach(target), true);
  addEventListener("focusout", () => detach?.(), true);
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) if (oldValue === "password") secrets.add(target);
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  attach(document.activeElement);
  return { learn };
}
