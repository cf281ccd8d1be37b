// The chat page: the composer, its suggestions and the conversation.
import { forgetDrafts, setText } from "../draft.js";
import { Completer } from "../typing/completer.js";
import { APPLE, rewrite } from "../typing/field.js";
import { setUpBox } from "./box.js";
import { Conversation } from "./conversation.js";
import { setUpDialogs } from "./dialogs.js";
import { scrollToNewest, setUpMessages } from "./messages.js";
import { clearStaleNotices } from "./notices.js";
import { Outbox } from "./outbox.js";

const $ = (id) => document.getElementById(id);
const [form, field, theirField, list, requests] = ["composer", "draft", "their-draft", "suggestions", "requests"].map($);
const draftName = `chat:${form.elements.model.value}`;
const conversation = new Conversation(draftName);

// The context goes with every key. Escaping only what a form must keeps Chinese to a third of the bytes, and quick to read.
htmx.defineExtension("short-form", {
  encodeParameters: (_, fields) => [...fields].map(([name, value]) => `${name}=${value.replace(/[%&+]/g, encodeURIComponent)}`).join("&"),
});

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
  htmx.ajax("POST", requests.dataset.url, { source, target: list, swap: "innerHTML", values: { text, ...conversation.fields } })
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

/** A touch screen would answer focus with its keyboard. */
function focusUnlessTouch() {
  if (matchMedia("(hover: hover)").matches) field.focus();
}

function startWith(text) {
  field.focus();
  rewrite(field, { before: text, after: "" });
  completer.refresh();
}

function hear(text) {
  conversation.addIncoming(text);
  completer.refresh();
  scrollToNewest();
}

function restart() {
  conversation.restart();
  $("earlier").open = false;
  setText(theirField, "");
  list.replaceChildren(); // They may hold the last conversation's details.
  completer.refresh();
}

setUpBox(form, draftName, () => {
  outbox.send();
  $("chat-status").replaceChildren();
  scrollToNewest();
});
setUpBox(theirField.form, `${draftName}:theirs`, () => {
  const text = theirField.value.trim();
  if (!text) return theirField.focus();
  setText(theirField, "");
  hear(text);
  field.focus();
});

// What a message taught may change the next one's opening, but a reply must not disturb a choice under way.
const outbox = new Outbox(form, draftName, conversation, () => field.value || completer.highlighted || completer.refresh());
const completer = new Completer({ field, list, ghostParent: field.parentElement, ask, drawn });
setUpDialogs(completer, conversation);
setUpMessages(conversation);
clearStaleNotices(field, theirField);
if (APPLE) $("word-key").textContent = "⌥";

$("restart").addEventListener("click", () => {
  restart();
  if (field.value) startWith(""); // As an edit, which Ctrl+Z takes back.
  focusUnlessTouch();
});

document.addEventListener("forgotten", () => {
  for (const id of ["messages", "earlier-messages"]) $(id).replaceChildren();
  outbox.clear();
  forgetDrafts();
  restart();
  setText(field, "");
});

document.addEventListener("click", ({ target }) => {
  const { example, incoming } = target.closest(".example")?.dataset ?? {};
  const removed = target.closest(".incoming .remove")?.closest(".incoming");
  if (example) startWith(example);
  if (incoming) hear(incoming);
  if (removed) {
    conversation.removeIncoming(removed);
    completer.refresh();
  }
  if (incoming || removed) focusUnlessTouch();
});

// Deleting, unlearning and unhiding all change what should be on offer.
document.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  if (detail.xhr.status !== 200 || !target.closest("#transcript, #chat-status, #personal, #hide")) return;
  queueMicrotask(() => {
    completer.refresh();
    if (document.activeElement === document.body) focusUnlessTouch(); // The button that had the focus is gone.
  });
});
addEventListener("online", () => completer.refresh());
