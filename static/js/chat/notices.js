// Takes each notice away once it may have stopped being true.
const $ = (id) => document.getElementById(id);

export function clearStaleNotices(...fields) {
  // A refusal was about the text as it stood. If the server is still away, the next suggestion says so.
  for (const field of fields) field.addEventListener("input", ({ isTrusted }) => isTrusted && $("chat-problem").replaceChildren());
  addEventListener("online", () => $("chat-problem").replaceChildren());
  $("open-personal").addEventListener("click", () => $("personal-problem").replaceChildren());

  // "Your data" can bring back the suggestion that the notice calls hidden.
  $("personal").addEventListener("htmx:beforeSwap", ({ detail }) => {
    const restored = detail.requestConfig.formData.get("suggestion");
    if (!detail.isError && restored === $("chat-status").querySelector("[name=suggestion]")?.value) $("chat-status").replaceChildren();
  });
  $("transcript").addEventListener("htmx:afterSwap", () => {
    $("chat-status").querySelector(".forgotten")?.remove();
    if ($("transcript").querySelector(".shared")) $("untaught")?.remove();
  });
}
