// Suggestions for one field: when to ask, and what the keys do.
import { APPLE, aroundCaret, composesPinyin, Ghost, isImeKey, rewrite } from "./field.js";
import { afterPick, afterTyping, firstWord, fit } from "./spacing.js";

const GHOST_PROBABILITY = 0.2;
const CONTEXT_CHARS = 300;

export class Completer {
  #asked = null; // The text before the caret at the newest request.
  #shown = null; // The text that the options in the list were made for.
  #sent = 0;
  #answered = 0;
  #space = null; // The text before the caret, while it ends in a space that we added.
  #lit = -1;
  #edited = false;
  #composing = false;
  #dismissed = false;
  #editing = false;
  #stop = new AbortController();

  /**
   * `ask(text, reply)` fills `list` with role="option" elements that have an id, data-text, data-replaces and
   * data-probability, and on a whole reply data-whole, unless `reply.outdated()`. It then calls `reply.done(succeeded)`.
   */
  constructor({ field, list, ghostParent, ask, drawn }) {
    Object.assign(this, { field, list, ask, drawn, ghost: new Ghost(field, ghostParent) });
    const on = (target, type, listener) =>
      target.addEventListener(type, listener, { capture: true, signal: this.#stop.signal });
    // On the window, so that a key which takes a suggestion never reaches the page's own shortcuts.
    on(window, "keydown", (event) => {
      if (event.target !== field || isImeKey(event) || !this.#press(event)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    });
    on(field, "input", (event) => this.#typed(event));
    on(field, "compositionend", (event) => this.#typed(event));
    on(document, "selectionchange", () => this.#update());
    on(window, "scroll", () => this.#draw());
    on(window, "resize", () => this.#draw());
    on(list, "mousedown", (event) => event.preventDefault()); // The field keeps the focus.
    let byMouse;
    on(list, "pointerdown", ({ pointerType }) => (byMouse = pointerType === "mouse"));
    on(list, "click", ({ target, detail }) => {
      // A double click takes one, but quick taps are how a phone types.
      if (detail < 2 || !byMouse) this.#take(this.#fit(target.closest("[role=option]")));
    });
    this.#update();
  }

  get options() {
    return this.list.hidden ? [] : [...this.list.children];
  }

  get highlighted() {
    return this.options[this.#lit];
  }

  /** What Tab takes: the highlighted one, or the longest phrase from the first that is more likely than not. */
  get best() {
    const longer = (best, next) =>
      next.dataset.probability >= 0.5 && next.dataset.text.startsWith(best.dataset.text) ? next : best;
    return this.highlighted ?? this.options.reduce(longer, this.options[0]);
  }

  get context() {
    return lastLine(this.#shown ?? "");
  }

  refresh() {
    this.#asked = null;
    this.#dismissed = false;
    this.#update();
  }

  destroy() {
    this.#stop.abort();
    this.#close();
    this.ghost.box.remove();
  }

  #typed(event) {
    if (this.#editing) return;
    const { field } = this;
    // Undo selects the text that a pick replaced.
    if (event.inputType === "historyUndo" && this.#edited) field.selectionStart = field.selectionEnd;
    const { before, after } = aroundCaret(field);
    this.#composing = composesPinyin(event, field);
    this.#dismissed = false;
    const space = this.#space;
    if (space && before !== space && !event.isComposing) {
      this.#space = null;
      const tidied = before.startsWith(space) && afterTyping(space.slice(0, -1), before.slice(space.length), after);
      if (tidied && !event.inputType?.startsWith("history")) this.#write(tidied);
    }
    this.#update();
  }

  #update() {
    const { field } = this;
    if (this.#editing) return;
    if (this.#composing || this.#dismissed || field.selectionStart !== field.selectionEnd) return this.#close();
    const { before } = aroundCaret(field);
    if (before === this.#asked) return this.#draw();
    this.#asked = before;
    const ticket = ++this.#sent;
    const outdated = () => ticket <= this.#answered;
    const done = (succeeded) => {
      if (outdated()) return;
      this.#answered = ticket;
      this.#shown = succeeded ? before : null;
      this.#highlight(succeeded ? this.#lit : -1); // Or an Enter meant for the list would send.
    };
    this.ask(lastLine(before), { outdated, done });
    this.#highlight();
  }

  #close() {
    this.#asked = this.#shown = null;
    this.#answered = this.#sent;
    this.#highlight();
  }

  /** Acts on a key, and says whether it was ours. */
  #press({ key, shiftKey, ctrlKey, altKey, metaKey }) {
    const { options, highlighted } = this;
    if (shiftKey || metaKey || (APPLE ? ctrlKey : altKey)) return false; // Ctrl+→ belongs to macOS itself.
    if (ctrlKey || altKey) return key === "ArrowRight" && this.ghost.text && this.#take(firstWord(this.#fit(this.best)));
    if (key === "ArrowDown" && this.#dismissed && !this.ghost.hasLine(1)) this.refresh();
    if (key === "Escape") {
      this.#dismissed = true;
      this.#close();
      return options.length > 0;
    }
    if (!options.length) return false;
    if (key === "ArrowDown" || key === "ArrowUp") {
      const step = key === "ArrowDown" ? 1 : -1;
      // Up in an empty box is often the page's own shortcut.
      if (!highlighted && (this.ghost.hasLine(step) || (step < 0 && !this.field.value))) return false;
      this.#highlight(highlighted ? this.#lit + step : step < 0 ? options.length - 1 : 0);
      this.highlighted?.scrollIntoView({ block: "nearest", inline: "nearest" });
      return true;
    }
    // Tab leaves an empty box, unless a whole reply is waiting.
    const tabTakes = this.field.value.trim() !== "" || "whole" in this.best.dataset;
    const takes = highlighted ? key === "Tab" || key === "Enter" : key === "Tab" && tabTakes;
    if (takes) this.#take(this.#fit(this.best));
    return takes;
  }

  #fit(option) {
    return option && fit(option.dataset, this.#shown, aroundCaret(this.field).before);
  }

  #take(suggestion) {
    if (!suggestion) return false;
    this.field.focus();
    const text = aroundCaret(this.field);
    this.#write(afterPick({ ...text, spaced: text.before === this.#space }, suggestion));
    this.#update();
    return true;
  }

  #write(text) {
    this.#editing = this.#edited = true;
    rewrite(this.field, text);
    this.#editing = false;
    this.#space = text.spaced ? text.before : null;
  }

  #highlight(index = -1) {
    const chosen = this.list.children[(this.#lit = index)];
    for (const option of this.list.children) option.ariaSelected = option === chosen;
    if (chosen) this.field.setAttribute("aria-activedescendant", chosen.id);
    else this.field.removeAttribute("aria-activedescendant");
    this.#draw();
  }

  #draw() {
    const { field, list } = this;
    list.hidden = this.#shown === null || !list.children.length;
    const { best } = this;
    for (const option of this.options) {
      option.ariaDisabled = this.#fit(option) ? null : true;
      option.classList.toggle("best", option === best);
    }
    const text = aroundCaret(field);
    const suggestion = this.#fit(best);
    const likely = this.highlighted || best?.dataset.probability >= GHOST_PROBABILITY;
    const visible = likely && suggestion?.continues && field.value.trim() && /^(\n|$)/.test(text.after);
    this.ghost.draw(text, visible ? suggestion.text.slice(suggestion.replaces.length) : "");
    this.drawn(this);
  }
}

/** Only the end of the caret's line leaves the page. */
function lastLine(before) {
  return before.slice(-CONTEXT_CHARS).split("\n").pop().replace(/\p{Cs}/gu, "");
}
