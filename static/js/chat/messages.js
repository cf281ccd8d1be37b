// The stored messages: whose actions are showing, and what follows a change to the list.
const list = document.getElementById("messages");

function reveal(message) {
  list.querySelector(".revealed")?.classList.remove("revealed");
  message?.classList.add("revealed");
}

export function scrollToNewest() {
  document.getElementById("conversation").scrollTop = 0; // It is laid out from the bottom.
}

export function setUpMessages() {
  // Not :hover or :focus, which a finger sets before its tap lands: the tap would hit a button that nobody had seen.
  list.addEventListener("click", ({ target }) => reveal(target.closest(".message")));
  list.addEventListener("pointermove", ({ pointerType, target }) => pointerType === "mouse" && reveal(target.closest(".message")));
  list.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && reveal(null));

  list.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (!detail.successful || !target.matches(".restore")) return;
    target.closest(".message").remove();
    scrollToNewest();
  });
  list.addEventListener("htmx:afterSwap", () => {
    // A retry is answered with the first attempt's message, which a reload may have shown already.
    const newest = list.lastElementChild;
    const first = newest && document.getElementById(newest.id);
    if (first !== newest) first.replaceWith(newest);
  });
}
