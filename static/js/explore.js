// A step taken in the answer, to another word or seed, is copied into the form, and the keyboard's place is kept.
document.addEventListener("htmx:afterSwap", ({ detail: { requestConfig } }) => {
  const form = document.getElementById("query");
  if (requestConfig.elt === form) return;
  const { searchParams } = new URL(requestConfig.path, location.href);
  for (const [name, value] of [...searchParams, ...requestConfig.formData]) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  if (!document.querySelector("#answer :focus")) document.getElementById("word-title")?.focus({ preventScroll: true });
});
