// A button acts once, however it is pressed twice. The second press would otherwise repeat the action, or hit whatever
// the reply has moved into the button's place. Buttons that are meant to be pressed in a run go inside [data-repeats].
const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 20;
const GIVE_UP_MS = 15_000;

const onFirst = (type, listener) => addEventListener(type, listener, { capture: true });
const actsOnce = (element) => element.closest("button") && !element.closest("[data-repeats]");

function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

let byTouch = false;
let hasTyped = false; // Typing between two presses makes the second one meant.
let press = null; // The last click, if it was on such a button.

/** A mouse's clicks are counted in `detail`. Not every phone counts taps. */
function isSecondTap({ timeStamp, clientX, clientY }) {
  if (!byTouch || !press || timeStamp - press.timeStamp > DOUBLE_TAP_MS) return false;
  return Math.hypot(clientX - press.clientX, clientY - press.clientY) < DOUBLE_TAP_PIXELS;
}

onFirst("pointerdown", ({ pointerType }) => (byTouch = pointerType === "touch"));
onFirst("input", ({ isTrusted }) => (hasTyped ||= isTrusted));
onFirst("click", (event) => {
  if (!event.detail) return; // It came from a key or a script.
  const isSecond = !hasTyped && (event.detail > 1 || isSecondTap(event));
  hasTyped = false;
  if (isSecond && (press || actsOnce(event.target))) drop(event);
  else press = actsOnce(event.target) ? event : null;
});
onFirst("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && (actsOnce(event.target) || event.target.matches("input"))) drop(event);
});

// A form that loads a page is sent once. Sending it again would discard the first reply, and a sign-in's cookie with it.
// No event tells when a person stops the loading, so the form is freed after a while.
let leavingUntil = 0;
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.matches("[method=dialog], [data-downloads]")) return;
  if (event.timeStamp < leavingUntil) event.preventDefault();
  else leavingUntil = event.timeStamp + GIVE_UP_MS;
});
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) leavingUntil = 0;
});

// In a run of presses, the reply to one may replace the button in the middle of the next, which then makes no click.
let held = null;
onFirst("mousedown", ({ target, button }) => (held = button === 0 ? target.closest("[data-repeats] button[id]") : null));
onFirst("mouseup", ({ target }) => {
  const released = target.closest("button");
  if (held && !held.isConnected && released?.id === held.id) released.click();
});
