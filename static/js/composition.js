// Keeps a form from cutting into a word that an input method is still composing.
import { composesPinyin } from "./typing/field.js";

/** Holds the form back while its text ends in raw pinyin, and says why where its errors go. */
export function holdUnfinishedPinyin(form) {
  const field = form.elements.text;
  const button = form.querySelector(".primary");
  let composing = false;
  let leftRawAt = -1;
  let cutShort = false;
  for (const type of ["input", "compositionend"]) {
    field.addEventListener(type, (event) => {
      if (composing && type === "compositionend" && /[a-z]$/.test(event.data)) leftRawAt = event.timeStamp;
      composing = composesPinyin(event, field);
      cutShort = false;
    });
  }
  // A desktop browser commits the pinyin as it stands when the mouse goes down, before the page hears of the press.
  button.addEventListener("pointerdown", ({ timeStamp }) => (cutShort = leftRawAt >= timeStamp));
  button.addEventListener("mousedown", (event) => event.preventDefault()); // The field keeps the focus, and a phone its keyboard.
  form.addEventListener("submit", (event) => {
    if (!composing && !cutShort) return;
    cutShort = false;
    document.querySelector(form.dataset.errors).replaceChildren(form.querySelector(".unfinished").content.cloneNode(true));
    event.preventDefault();
    event.stopImmediatePropagation();
  }, { capture: true });
}

/** Gives a function that runs an edit between compositions, since changing the text ends the one under way. */
export function betweenCompositions(field) {
  let composing = false;
  field.addEventListener("compositionstart", () => (composing = true));
  field.addEventListener("compositionend", () => (composing = false));
  return function run(edit) {
    if (!composing) return edit();
    // Some browsers write the chosen word only after this event.
    field.addEventListener("compositionend", () => setTimeout(run, 0, edit), { once: true });
  };
}
