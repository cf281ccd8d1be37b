// The teach page. Its text leaves the box only once the server has it.
import { betweenCompositions, holdUnfinishedPinyin } from "./composition.js";
import { keepDraft, oneLine, retryKeys, setText } from "./draft.js";
import { isImeKey } from "./typing/field.js";

const $ = (id) => document.getElementById(id);

function setUpLesson(form) {
  const field = form.elements.text;
  const draftName = `teach:${form.dataset.model}`;
  const keys = retryKeys(draftName);
  const whenNotComposing = betweenCompositions(field);
  let sent;
  keepDraft(form, draftName);
  holdUnfinishedPinyin(form);

  form.addEventListener("htmx:configRequest", ({ detail }) => {
    sent = field.value;
    const sentences = sent.split("\n").map(oneLine).filter(Boolean).join("\n");
    const key = (detail.headers["Idempotency-Key"] = keys.keyFor(sentences));
    keys.keep(sentences, key);
  });
  form.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (!detail.successful) return $("taught").replaceChildren();
    const taught = sent;
    whenNotComposing(() => {
      keys.drop();
      if (field.value.startsWith(taught)) setText(field, field.value.slice(taught.length).trimStart());
      if (!field.value) $("taught-title")?.focus();
    });
  });
  field.addEventListener("input", () => $("teach-problem").replaceChildren());
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !isImeKey(event)) form.requestSubmit();
  });
}

if ($("lesson")) setUpLesson($("lesson"));

$("own").addEventListener("htmx:afterSwap", ({ detail }) => {
  // After a removal, the last lesson's counts no longer hold.
  if (detail.requestConfig?.path.includes("/remove")) $("taught").replaceChildren();
  if (document.activeElement === document.body) $("own-title").focus({ preventScroll: true });
});
