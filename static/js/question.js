// A study page's form is sent as it is typed, but no more often than its answer needs.
// A form with data-live-chars is costly: past that many characters it waits for its button, and it never asks twice.
const form = document.getElementById("query");
const liveChars = Number(form?.dataset.liveChars ?? Infinity);

const currentQuestion = () => String(new URLSearchParams(new FormData(form)));
const chars = () => [...form.querySelectorAll("textarea")].reduce((sum, field) => sum + field.value.length, 0);

let asked = null; // What the answer on show, or on its way, is to.

form?.addEventListener("htmx:confirm", (event) => {
  const isTyped = event.detail.triggeringEvent?.type === "input";
  const isRepeat = currentQuestion() === asked;
  const waits = isTyped && !isRepeat && chars() > liveChars;
  form.classList.toggle("waiting", waits);
  if (waits || (isRepeat && (isTyped || "liveChars" in form.dataset))) event.preventDefault();
});

// A step in the answer sends the form's values too, so the typing before it need not be sent again.
document.addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => {
  asked = currentQuestion();
  for (const end of ["load", "error"]) {
    xhr.addEventListener(end, () => {
      if (xhr.status !== 200) asked = null;
    });
  }
});
