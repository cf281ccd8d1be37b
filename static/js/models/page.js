// The models page: local times, copy buttons, "Saved.", and focus after a part is drawn again.
import { copyText } from "../clipboard.js";

const times = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

function localiseTimes() {
  for (const time of document.querySelectorAll("time")) time.textContent = times.format(new Date(time.dateTime));
}
localiseTimes();

document.addEventListener("htmx:afterSettle", ({ detail }) => {
  localiseTimes();
  const buttonHasGone = detail.requestConfig?.triggeringEvent?.type === "submit" && document.activeElement === document.body;
  if (buttonHasGone) document.getElementById("model-title")?.focus({ preventScroll: true });
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button || !copyText(document.getElementById(button.dataset.copy))) return;
  button.lastElementChild.textContent = button.dataset.copied;
});

document.addEventListener("input", ({ target }) => {
  if (target.closest("#settings")) document.getElementById("saved")?.remove();
});
