// The teach page. Its text leaves the box only once the server has it.
import { isImeKey } from "./typing/field.js";

const form = document.getElementById("lesson");
const field = form?.elements.text;
let sent;

form?.addEventListener("htmx:beforeRequest", () => (sent = field.value));
form?.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (!detail.successful) return;
  if (field.value.startsWith(sent)) field.value = field.value.slice(sent.length).trimStart();
  if (!field.value) document.getElementById("taught-title").focus();
});
field?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !isImeKey(event)) form.requestSubmit();
});

const own = document.getElementById("own");
own.addEventListener("htmx:afterSwap", () => {
  if (document.activeElement === document.body) document.getElementById("own-title").focus({ preventScroll: true });
});
