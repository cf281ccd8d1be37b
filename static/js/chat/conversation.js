// The conversation in hand. Only this tab knows what the other side said, and which stored messages answer it.
import { tabValue } from "../draft.js";
import { newOnceKey } from "../once.js";

const $ = (id) => document.getElementById(id);

// The server reads no more than this. It is sent a long turn's end with room to spare, so that it can cut between secrets.
const CONTEXT_TURNS = 6;
const CONTEXT_CHARS = 2000;
const TURN_CHARS = 4200;

/**
 * Their turns are numbered from 1, and `count` is the last number given.
 * `heard` has, for the id of each of my messages, what `count` was when I sent it.
 */
const blank = () => ({ id: newOnceKey(), count: 0, incoming: [], heard: {} });

export class Conversation {
  #saved;
  #state;

  constructor(name) {
    this.#saved = tabValue(`${name}:conversation`, blank());
    this.#state = this.#saved.get();
    this.#save();
    $("conversation").classList.add("arranged");
  }

  /** Where a message that is sent now belongs. */
  get place() {
    return { conversation: this.#state.id, heard: this.#state.count };
  }

  /** The form fields that tell the server of the conversation. Until the other side has spoken, there is no context. */
  get fields() {
    const { id, incoming } = this.#state;
    return { conversation: id, context: incoming.length ? JSON.stringify(this.#latestTurns()) : "" };
  }

  addIncoming(text) {
    this.#state.incoming.push({ number: ++this.#state.count, text });
    this.#save();
  }

  removeIncoming(item) {
    this.#state.incoming = this.#state.incoming.filter(({ number }) => item.id !== `incoming-${number}`);
    item.remove();
    this.#save();
  }

  /** Takes in a message that the server has just stored. */
  addOwn(item, { conversation, heard }) {
    if (conversation === this.#state.id) this.#state.heard[item.dataset.id] = Number(heard);
    this.#save();
  }

  restart() {
    for (const item of document.querySelectorAll(".current > .incoming")) item.remove();
    this.#state = blank();
    this.#save();
  }

  /** Puts away the messages of other conversations, and sets their turns among mine. */
  arrange() {
    const { id, incoming, heard } = this.#state;
    const stored = [...$("messages").querySelectorAll(":scope > [data-id]")];
    $("earlier-messages").append(...stored.filter(({ dataset }) => !(dataset.id in heard)));
    const mine = [
      ...stored.filter(({ dataset }) => dataset.id in heard),
      ...$("outbox").querySelectorAll(`[data-conversation="${id}"]:not(.failed)`),
    ];
    let previous;
    for (const turn of incoming) {
      while (mine.length && (heard[mine[0].dataset.id] ?? mine[0].dataset.heard) < turn.number) previous = mine.shift();
      const item = $(`incoming-${turn.number}`) ?? bubble(turn);
      // Moved only if need be: a move loses the focus, and a screen reader says the turn again.
      if (previous && previous.nextElementSibling !== item) previous.after(item);
      if (!previous && $("messages").firstElementChild !== item) $("messages").prepend(item);
      previous = item;
    }
  }

  #save() {
    this.#saved.set(this.#state);
    this.arrange();
  }

  #latestTurns() {
    const said = `#messages > *, #outbox > .incoming, #outbox > [data-conversation="${this.#state.id}"]`;
    const items = document.querySelectorAll(`:is(${said}):not(.deleted, .failed, .unlearned)`);
    const turns = [];
    let room = CONTEXT_CHARS;
    for (const item of [...items].slice(-CONTEXT_TURNS).reverse()) {
      const text = item.querySelector(".bubble").textContent.slice(-TURN_CHARS).replace(/\p{Cs}/gu, "");
      turns.unshift({ from: item.matches(".incoming") ? "them" : "me", text });
      if ((room -= [...text].length) <= 0) break;
    }
    return turns;
  }
}

function bubble({ number, text }) {
  const item = $("incoming").content.firstElementChild.cloneNode(true);
  item.id = `incoming-${number}`;
  Object.assign(item.querySelector(".bubble"), { id: `said-${number}`, textContent: text });
  item.querySelector(".remove").setAttribute("aria-describedby", `said-${number}`);
  return item;
}
