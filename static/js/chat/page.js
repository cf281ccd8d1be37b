// The chat page: the composer, its suggestions and the conversation.
import { holdUnfinishedPinyin } from "../composition.js";
import { forgetDrafts, keepDraft, setText } from "../draft.js";
import { Completer } from "../typing/completer.js";
import { APPLE, isImeKey, rewrite } from "../typing/field.js";
import { setUpDialogs } from "./dialogs.js";
import { scrollToNewest, setUpMessages } from "./messages.js";
import { clearStaleNotices } from "./notices.js";
import { Outbox } from "./outbox.js";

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
  $("why").disabled = !options.length;
}

/** For browsers without `field-sizing`. */
function fitHeight() {
  if (CSS.supports("field-sizing", "content")) return;
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight}px`;
}

const draftName = `chat:${form.elements.model.value}`;
keepDraft(form, draftName);
field.addEventListener("input", fitHeight, { capture: true });
fitHeight();
const completer = new Completer({ field, list, ghostParent: field.parentElement, ask, drawn });
setUpDialogs(completer);
setUpMessages();
clearStaleNotices(field);
holdUnfinishedPinyin(form);
if (APPLE) $("word-key").textContent = "⌥";

function startWith(text) {
  field.focus();
  rewrite(field, { before: text, after: "" });
  completer.refresh();
}

field.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.altKey || isImeKey(event)) return;
  event.preventDefault();
  form.requestSubmit();
});

// What a message taught may change the next one's opening, but a reply must not disturb a choice under way.
const outbox = new Outbox(form, draftName, () => field.value || completer.highlighted || completer.refresh());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  outbox.send();
  $("chat-status").replaceChildren();
  scrollToNewest();
});

document.addEventListener("forgotten", () => {
  $("messages").replaceChildren();
  outbox.clear();
  forgetDrafts();
  setText(field, "");
});

document.addEventListener("click", ({ target }) => {
  const example = target.closest("[data-example]");
  if (example) startWith(example.dataset.example);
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
