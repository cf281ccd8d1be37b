// A reply never undoes an edit that the server has not seen. When it replaces a field that has such an edit, the new
// field of the same id takes the edit over, and announces it as if it had just been made.
let clock = 0;
const editedAt = new WeakMap(); // by field
const sentAt = new WeakMap(); // by request
const unseenBy = new WeakMap(); // by request

document.addEventListener("input", ({ target }) => editedAt.set(target, ++clock), { capture: true });
document.addEventListener("htmx:beforeSend", ({ detail }) => sentAt.set(detail.xhr, ++clock));

document.addEventListener("htmx:beforeSwap", ({ detail: { xhr, target, requestConfig } }) => {
  const wasSent = (field) => field.form === requestConfig.elt.closest("form") && editedAt.get(field) < sentAt.get(xhr);
  const fields = [...target.querySelectorAll(":is(input, select, textarea)[id]")];
  unseenBy.set(xhr, fields.filter((field) => editedAt.has(field) && !wasSent(field)));
});

document.addEventListener("htmx:afterSwap", ({ detail: { xhr } }) => {
  const carried = (unseenBy.get(xhr) ?? []).map(carryOver).filter(Boolean);
  unseenBy.delete(xhr);
  // Only once all are in place, as a listener may send the form.
  for (const type of ["input", "change"]) {
    for (const field of carried) field.dispatchEvent(new Event(type, { bubbles: true }));
  }
});

function carryOver(old) {
  const field = document.getElementById(old.id);
  if (!field || field === old) return null;
  field.value = old.value;
  if (old.type === "checkbox") field.checked = old.checked;
  if (typeof old.selectionStart === "number") field.setSelectionRange(old.selectionStart, old.selectionEnd);
  if (old.closest("details")?.open) field.closest("details").open = true;
  return field;
}
