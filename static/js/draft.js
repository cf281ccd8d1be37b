// What has been typed and not yet stored. It lasts across reloads of this tab, and no longer.
import { newOnceKey } from "./once.js";

const PREFIX = "xiawen-draft:";

let storage = {};
try {
  storage = sessionStorage;
} catch {
  // The browser blocks storage: a draft lasts as long as the page.
}

/** One value that the tab remembers. */
export function tabValue(name, initial) {
  return {
    get: () => JSON.parse(storage[PREFIX + name] ?? "null") ?? initial,
    set: (value) => (storage[PREFIX + name] = JSON.stringify(value)),
  };
}

export function forgetDrafts() {
  for (const key of Object.keys(storage)) if (key.startsWith(PREFIX)) delete storage[key];
}

/** Keeps a form's text, and with it each tick that says how the text may be used. */
export function keepDraft(form, name) {
  const saved = tabValue(`${name}:form`, { text: "", ticked: [] });
  const field = form.elements.text;
  const ticks = [...form.querySelectorAll("[type=checkbox]")];
  const { text, ticked } = saved.get();
  const save = () => saved.set({ text: field.value, ticked: ticks.filter((tick) => tick.checked).map((tick) => tick.name) });
  if (!field.value) field.value = text;
  for (const tick of ticks) tick.checked ||= ticked.includes(tick.name);
  form.addEventListener("input", save);
  save();
}

/** Changes the text as typing would, so that whatever follows the field hears of it. */
export function setText(field, text) {
  field.value = text;
  field.dispatchEvent(new InputEvent("input", { bubbles: true }));
}

/** The text without the spacing that the server ignores. */
export const oneLine = (text) => text.split(/\p{White_Space}+/u).filter(Boolean).join(" ");

/** A text that got no answer may have arrived. Sent again under the same idempotency key, it counts once. */
export function retryKeys(name) {
  const unanswered = tabValue(`${name}:unanswered`, {});
  return {
    keyFor: (text) => (unanswered.get().text === text ? unanswered.get().key : newOnceKey()),
    keep: (text, key) => unanswered.set({ text, key }),
    drop: () => unanswered.set({}),
  };
}
