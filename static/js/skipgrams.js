// The inspector: a gram that is pointed at or focused lights up in the sentence, and arrow keys step through windows.
// The server has drawn every gram's arcs already.
const $ = (selector) => document.querySelector(selector);

function light(gram) {
  if (!gram) return;
  const kept = gram.dataset.positions.split(" ").map(Number);
  $(".sentence .arcs").setAttribute("d", gram.dataset.arcs);
  for (const box of document.querySelectorAll(".sentence [data-position]")) {
    const position = Number(box.dataset.position);
    const isKept = kept.includes(position);
    box.classList.toggle("kept", isKept);
    box.classList.toggle("skipped", !isKept && kept[0] < position && position < kept.at(-1));
  }
  // Sideways only: scrollIntoView would move the page under the pointer as well.
  const frame = $(".stage .scroll");
  const [view, first, last] = [frame, $(`[data-position="${kept[0]}"]`), $(`[data-position="${kept.at(-1)}"]`)].map(
    (element) => element.getBoundingClientRect(),
  );
  if (first.left < view.left || last.right > view.right) frame.scrollLeft += first.left - view.left - 24;
}

const lightResting = () => light($(".gram:focus") ?? $(".gram[aria-current]"));

let pointedAt = null;
document.addEventListener("pointermove", ({ target }) => {
  const gram = target.closest(".gram");
  // The gaps between grams keep the last one lit, so that the picture does not flicker.
  if (gram === pointedAt || (!gram && target.closest(".combinations, .listing"))) return;
  pointedAt = gram;
  if (gram) light(gram);
  else lightResting();
});
document.addEventListener("focusin", lightResting);
document.addEventListener("htmx:afterSwap", () => {
  lightResting();
  const said = [$(".total"), $("#window-name"), $("#window-rule")].map((element) => element?.textContent ?? "");
  $("#announcement").textContent = said.join(" ");
});
lightResting();

const STEPS = { ArrowLeft: "#previous-window", ArrowRight: "#next-window" };
document.addEventListener("keydown", (event) => {
  const button = event.key in STEPS && $(STEPS[event.key]);
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!button || isModified || event.target.closest("input, textarea, .scroll")) return;
  event.preventDefault();
  button.focus({ preventScroll: true });
  button.click();
});

// A choice is about the question as it stands now, and a step goes on from the last one, though neither is answered yet.
let awaitedWindow = null;
document.addEventListener("htmx:configRequest", ({ detail: { elt, formData, triggeringEvent } }) => {
  const step = Number(triggeringEvent?.submitter?.dataset.step);
  if (step) {
    const { window: shown, windows } = $(".stepper").dataset;
    awaitedWindow = ((awaitedWindow ?? Number(shown)) + step + Number(windows)) % windows;
    formData.set("window", awaitedWindow + 1);
  } else awaitedWindow = null;
  if (elt === $("#query")) return;
  for (const field of $("#query").querySelectorAll("[name]")) {
    const value = field.type !== "checkbox" || field.checked ? field.value : "";
    if (value !== formData.get(field.name)) formData.delete("gram"); // It was numbered under other settings.
    formData.set(field.name, value);
  }
});
document.addEventListener("htmx:beforeOnLoad", () => (awaitedWindow = null));
