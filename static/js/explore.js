// A step taken in the answer, to another word or seed, is copied into the form, and the keyboard's place is kept.
const form = document.getElementById("query");

// As the step is taken: by the time of its reply, the form may hold something newer.
document.addEventListener("htmx:configRequest", ({ detail: { elt, path, formData } }) => {
  if (elt.id === "next-seed") {
    const { seed, start } = form.elements;
    seed.value = (Number(seed.value) + 1) % (Number(seed.max) + 1);
    for (const field of [seed, start]) formData.set(field.name, field.value);
  } else if (elt !== form) {
    form.elements.word.value = new URL(path, location.href).searchParams.get("word");
  }
});

document.addEventListener("htmx:afterSwap", () => {
  if (document.activeElement === document.body) document.getElementById("word-title")?.focus({ preventScroll: true });
});
