// The import form: each choice about a file brings a new preview.
const $ = (id) => document.getElementById(id);
const [form, input, preview] = ["upload", "files", "preview"].map($);
const PRESS_MS = 300;
let isTeaching = false;
let chosenDestination = null; // Kept when other files are chosen.

function refuse(template) {
  form.reset();
  $("upload-problem").replaceChildren($(template).content.cloneNode(true));
}

function clear() {
  htmx.trigger(preview, "htmx:abort");
  for (const part of [preview, $("upload-problem")]) part.replaceChildren();
}

function showPreview() {
  if (!isTeaching && input.files.length) htmx.trigger(preview, "preview");
}

function filesChosen() {
  clear();
  const files = [...input.files];
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (files.length > input.dataset.maxFiles || bytes > input.dataset.maxBytes) refuse("too-much");
  else if (files.length) showPreview();
}

function showDestination(select) {
  chosenDestination = select.value;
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
form.addEventListener("reset", () => {
  chosenDestination = null;
  clear();
});

preview.addEventListener("htmx:configRequest", ({ detail: { formData } }) => {
  formData.set("into", chosenDestination ?? form.dataset.openModel);
});
// A button that is replaced or moved while it is held down gets no click.
preview.addEventListener("htmx:beforeSwap", (event) => {
  if (!preview.querySelector("button:enabled:active")) return;
  event.preventDefault();
  setTimeout(showPreview, PRESS_MS);
});

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input[data-previews]")) return;
  event.preventDefault();
  event.target.dataset.entered = event.target.value;
  showPreview();
});

/** A public model that the owner only had open, and did not choose here, takes their word. */
function isDestinationMeant() {
  const warning = preview.querySelector("[data-public]:enabled .notice");
  return !warning || chosenDestination !== null || confirm(`${warning.textContent}\n\n${form.dataset.question}`);
}

form.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target !== form) return;
  if (!isDestinationMeant()) return event.preventDefault();
  isTeaching = true;
  htmx.trigger(preview, "htmx:abort");
});
form.addEventListener("htmx:afterRequest", ({ target }) => {
  if (target === form) isTeaching = false;
});

// A browser refuses to send a file that was saved again after it was chosen.
form.addEventListener("htmx:sendError", () => {
  Promise.all([...input.files].map((file) => file.slice(0, 1).arrayBuffer())).catch(() => refuse("file-changed"));
});
