// The chat page: the composer, its suggestions and the conversation.
import { Completer } from "../typing/completer.js";
import { isImeKey, rewrite } from "../typing/field.js";
import { setUpDialogs } from "./dialogs.js";
import { keepDraft } from "./draft.js";

const $ = (id) => document.getElementById(id);
const [form, field, list, requests] = ["composer", "draft", "suggestions", "requests"].map($);

/** Each request has an element of its own, so that htmx neither queues it behind a slow one nor drops a connection. */
function ask(text, reply) {
  const source = requests.appendChild(document.createElement("span"));
  for (const type of ["beforeOnLoad", "sendError", "timeout"]) {
    source.addEventListener(`htmx:${type}`, (event) => {
      if (!reply.outdated()) return;
      event.preventDefault();
      event.stopPropagation();
    });
  }
  let succeeded = false;
  source.addEventListener("htmx:afterRequest", ({ detail }) => (succeeded = detail.successful));
  htmx.ajax("POST", requests.dataset.url, { source, target: list, swap: "innerHTML", values: { text } })
    .catch(() => {}) // base.js has reported it.
    .then(() => {
      if (!reply.outdated()) list.scrollLeft = 0;
      reply.done(succeeded);
      source.remove();
    });
}

function drawn({ options }) {
  field.ariaExpanded = options.length > 0;
  $("why").disabled = !options.length;
}

/** For browsers without `field-sizing`. */
function fitHeight() {
  if (CSS.supports("field-sizing", "content")) return;
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight}px`;
}

const draft = keepDraft(field, form.elements.model.value);
field.addEventListener("input", fitHeight, { capture: true });
fitHeight();
const completer = new Completer({ field, list, ghostParent: field.parentElement, ask, drawn });
setUpDialogs(completer, draft);

function setText(text) {
  field.focus();
  rewrite(field, { before: text, after: "" });
  completer.refresh();
}

field.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.altKey || isImeKey(event)) return;
  event.preventDefault();
  form.requestSubmit();
});
$("send").addEventListener("mousedown", (event) => event.preventDefault()); // A phone keeps its keyboard up.

let sent;
form.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target !== form) return;
  sent = field.value;
  if (!sent.trim()) event.preventDefault();
});
form.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target !== form || !detail.successful) return;
  // Only what was sent leaves the box: the typist may have gone on.
  const rest = field.value.startsWith(sent) ? field.value.slice(sent.length) : field.value;
  field.value = rest.trimStart();
  field.dispatchEvent(new InputEvent("input"));
  completer.refresh();
  $("chat-status").replaceChildren();
  $("conversation").scrollTop = 0; // It is laid out from the bottom.
});

document.addEventListener("click", ({ target }) => {
  const example = target.closest("[data-example]");
  if (example) setText(example.dataset.example);
});

// Deleting, unlearning and unhiding all change what should be on offer.
document.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  if (detail.xhr.status !== 200 || !target.closest("#messages, #chat-status, #personal, #hide")) return;
  queueMicrotask(() => {
    completer.refresh();
    // The button that had the focus is gone. A touch screen would answer focus with its keyboard.
    if (document.activeElement === document.body && matchMedia("(hover: hover)").matches) field.focus();
  });
});
addEventListener("online", () => completer.refresh());
