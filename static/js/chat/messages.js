// The messages on the page: whose actions are showing, copying, and what follows a change to the stored ones.
import { copyText } from "../clipboard.js";

const transcript = document.getElementById("transcript");
const COPIED_MS = 2000;

function reveal(message) {
  transcript.querySelector(".revealed")?.classList.remove("revealed");
  message?.classList.add("revealed");
}

export function scrollToNewest() {
  document.getElementById("conversation").scrollTop = 0; // It is laid out from the bottom.
}

function copy(button) {
  if (!copyText(button.closest(".message").querySelector(".bubble"))) return;
  button.textContent = transcript.dataset.copied;
  setTimeout(() => (button.textContent = transcript.dataset.copy), COPIED_MS);
}

export function setUpMessages(conversation) {
  const on = (type, listener) => transcript.addEventListener(type, listener);
  // Not :hover or :focus, which a finger sets before its tap lands: the tap would hit a button that nobody had seen.
  on("click", ({ target }) => reveal(target.closest(".message")));
  on("pointermove", ({ pointerType, target }) => pointerType === "mouse" && reveal(target.closest(".message")));
  on("pointerleave", ({ pointerType }) => pointerType === "mouse" && reveal(null));
  on("click", ({ target }) => target.matches(".copy") && copy(target));

  // Undo puts a message back among those that it was deleted from.
  on("htmx:configRequest", ({ target, detail }) => {
    if (!target.matches("#messages .restore")) return;
    Object.assign(target.dataset, conversation.place);
    detail.formData.set("conversation", target.dataset.conversation);
  });
  on("htmx:afterRequest", ({ target, detail }) => {
    if (!detail.successful || !target.matches(".restore")) return;
    if (target.closest("#messages")) scrollToNewest();
    target.closest(".message").remove();
  });
  on("htmx:afterSwap", ({ target: list, detail }) => {
    if (list.id !== "messages") return;
    // A retry is answered with the first attempt's message, which a reload may have shown already.
    const newest = list.lastElementChild;
    const first = document.getElementById(newest.id);
    if (first.parentElement !== list) first.remove();
    else if (first !== newest) first.replaceWith(newest);
    conversation.addOwn(newest, detail.requestConfig.elt.dataset);
  });
}
