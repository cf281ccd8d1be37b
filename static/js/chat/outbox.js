// Messages on their way. Each leaves the box when it is sent, so that no reply has to cut into later typing.
import { oneLine, retryKeys, setText, tabValue } from "../draft.js";

const $ = (id) => document.getElementById(id);

export class Outbox {
  #messages = new Map(); // From its list item to { text, unlearned, key, place, failed }, oldest first.
  #busy = false;

  /** `arrived()` is called when the server has stored a message. */
  constructor(form, name, conversation, arrived) {
    Object.assign(this, { form, conversation, arrived, saved: tabValue(`${name}:outbox`, []), keys: retryKeys(name) });
    for (const message of this.saved.get()) this.#add(message);
    this.#advance();
  }

  /** Sends what is in the box. */
  send() {
    const { text: field, unlearned } = this.form.elements;
    const text = field.value;
    if (!text.trim()) return;
    const key = this.keys.keyFor(oneLine(text));
    this.#add({ text, unlearned: unlearned.checked, key, place: this.conversation.place, failed: false });
    this.keys.drop();
    setText(field, "");
    this.#advance();
  }

  clear() {
    for (const item of this.#messages.keys()) this.#remove(item);
  }

  #add(message) {
    const item = $("outgoing").content.firstElementChild.cloneNode(true);
    item.querySelector(".bubble").textContent = message.text.trim();
    item.classList.toggle("unlearned", message.unlearned);
    Object.assign(item.dataset, message.place);
    item.querySelector(".edit").addEventListener("click", () => {
      this.#returnToBox(item);
      this.form.elements.text.focus();
    });
    item.querySelector(".retry").addEventListener("click", () => {
      message.failed = false;
      this.#advance();
    });
    this.#messages.set(item, message);
    $("outbox").append(item);
  }

  #remove(item) {
    this.#messages.delete(item);
    item.remove();
    this.#record();
  }

  #record() {
    for (const [item, { failed }] of this.#messages) item.classList.toggle("failed", failed);
    this.saved.set([...this.#messages.values()]);
    this.conversation.arrange();
  }

  #returnToBox(item) {
    const { text, unlearned, key } = this.#messages.get(item);
    const { text: field, unlearned: tick } = this.form.elements;
    this.keys.keep(oneLine(text), key);
    tick.checked ||= unlearned;
    setText(field, field.value ? `${text}\n${field.value}` : text);
    this.#remove(item);
  }

  /** Whether the conversation has stood still since it was sent. */
  #isLatest({ place }) {
    return JSON.stringify(place) === JSON.stringify(this.conversation.place);
  }

  /** One at a time, so that they are stored in the order sent. */
  async #advance() {
    this.#record();
    const [item, message] = [...this.#messages].find(([, { failed }]) => !failed) ?? [];
    if (this.#busy || !item) return;
    this.#busy = true;
    const stored = await this.#post(item, message);
    this.#busy = false;
    if (stored) {
      this.#remove(item);
      this.arrived();
    } else if (item.isConnected && this.#messages.size === 1 && !this.form.elements.text.value && this.#isLatest(message)) {
      this.#returnToBox(item);
    } else {
      message.failed = true;
    }
    this.#advance();
  }

  async #post(source, { text, unlearned, key, place }) {
    let stored = false;
    source.addEventListener("htmx:afterRequest", ({ detail }) => (stored = detail.successful), { once: true });
    const model = this.form.elements.model.value;
    const values = { model, text, conversation: place?.conversation ?? "", ...(unlearned && { unlearned: "on" }) };
    const request = { source, values, headers: { "Idempotency-Key": key }, target: "#messages", swap: "beforeend" };
    await htmx.ajax("POST", this.form.action, request).catch(() => {}); // base.js has reported it.
    return stored;
  }
}
