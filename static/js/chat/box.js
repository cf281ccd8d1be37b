// What both of the page's boxes do: keep their draft, grow with it, and submit it at Enter.
import { holdUnfinishedPinyin } from "../composition.js";
import { keepDraft } from "../draft.js";
import { isImeKey } from "../typing/field.js";

/** For browsers without `field-sizing`. */
function fitHeight(field) {
  if (CSS.supports("field-sizing", "content")) return;
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight}px`;
}

export function setUpBox(form, draftName, submitted) {
  const field = form.elements.text;
  keepDraft(form, draftName);
  field.addEventListener("input", () => fitHeight(field), { capture: true });
  fitHeight(field);
  holdUnfinishedPinyin(form);
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.altKey || isImeKey(event)) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submitted();
  });
}
