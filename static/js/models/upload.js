// The import form: each choice about a file brings a new preview, and nothing is taught that was not previewed.
const $ = (id) => document.getElementById(id);
const [form, input, preview] = ["upload", "files", "preview"].map($);

function refuse(template) {
  form.reset();
  $("upload-problem").replaceChildren($(template).content.cloneNode(true));
}

function clear() {
  htmx.trigger(preview, "htmx:abort");
  for (const part of [preview, $("upload-problem")]) part.replaceChildren();
}

function showPreview() {
  htmx.trigger(preview, "preview");
}

function filesChosen() {
  clear();
  const files = [...input.files];
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (files.length > input.dataset.maxFiles || bytes > input.dataset.maxBytes) refuse("too-much");
  else if (files.length) showPreview();
}

function showDestination(select) {
  for (const part of preview.querySelectorAll("[data-for]")) part.hidden = part.disabled = part.dataset.for !== select.value;
  // A model with custom words cuts otherwise.
  if (select.querySelector("[data-previews]:is(:checked, [selected])")) showPreview();
}

form.addEventListener("change", ({ target }) => {
  if (target === input) return filesChosen();
  if (target.id === "into") return showDestination(target);
  if (target.id.startsWith("where-")) $(target.id.replace("where", "is"))?.remove();
  // A text field reports its change again on losing the focus, after Enter has previewed it.
  if (target.matches("[data-previews]") && target.dataset.entered !== target.value) showPreview();
});
form.addEventListener("reset", clear);

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input[data-previews]")) return;
  event.preventDefault();
  event.target.dataset.entered = event.target.value;
  showPreview();
});
form.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target === form && form.matches(".htmx-request")) event.preventDefault();
});

// A browser refuses to send a file that was saved again after it was chosen.
form.addEventListener("htmx:sendError", () => {
  Promise.all([...input.files].map((file) => file.slice(0, 1).arrayBuffer())).catch(() => refuse("file-changed"));
});
