/** Keeps the field's text across reloads of this tab, and no longer. */
export function keepDraft(field, model) {
  const prefix = "xiawen-draft:";
  let storage = {};
  try {
    storage = sessionStorage;
  } catch {
    // The browser blocks storage: the draft lasts as long as the page.
  }
  if (!field.value && storage[prefix + model]) field.value = storage[prefix + model];
  field.addEventListener("input", () => (storage[prefix + model] = field.value));
  return {
    forgetAll() {
      field.value = "";
      for (const key of Object.keys(storage)) if (key.startsWith(prefix)) delete storage[key];
    },
  };
}
