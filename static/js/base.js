// What every page gets: failed requests are reported, a repeated form counts once, and menus and dialogs close.
import "./edits.js";
import { onceKeys } from "./once.js";
import "./presses.js";

const on = (type, listener) => document.addEventListener(type, listener);

/** Where a request's failure shows: the element that the nearest data-errors names, or else the page's toast. */
const problemPlace = (source) => document.querySelector(source.closest("[data-errors]")?.dataset.errors ?? "#problem");

function report(source, reply = "") {
  // A proxy's error page is not ours to show.
  const ours = new DOMParser().parseFromString(reply, "text/html").querySelector("body > .notice");
  const notice = ours ?? document.getElementById("unreachable").content.firstElementChild.cloneNode(true);
  const place = problemPlace(source);
  // Left alone when unchanged, so that a screen reader says it once and not at every key.
  if (place.textContent !== notice.textContent) place.replaceChildren(notice);
}

on("htmx:responseError", ({ detail }) => report(detail.elt, detail.xhr.responseText));
on("htmx:sendError", ({ detail }) => report(detail.elt));
on("htmx:timeout", ({ detail }) => report(detail.elt));
on("htmx:beforeSwap", ({ detail }) => {
  if (!detail.isError) problemPlace(detail.requestConfig.elt).replaceChildren();
});

// A form with a `once` field repeats its key while it repeats its values, until the server has accepted them.
const keysByForm = new WeakMap();
on("htmx:configRequest", ({ detail: { elt, formData } }) => {
  if (!formData.has("once")) return;
  if (!keysByForm.has(elt)) keysByForm.set(elt, onceKeys());
  formData.delete("once");
  const values = [...formData].map(([name, value]) => [name, value.name, value.size, value.lastModified, `${value}`]);
  formData.set("once", keysByForm.get(elt).keyFor(JSON.stringify(values)));
});
on("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) keysByForm.get(detail.requestConfig.elt)?.accepted();
});

on("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target) || target.closest("button")) menu.open = false;
  }
  if (target.matches(".dialog")) target.close();
  target.closest("#problem")?.replaceChildren();
});
on("keydown", ({ key, target }) => {
  const menu = key === "Escape" && target.closest(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
