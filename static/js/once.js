/** Not randomUUID(), which a page on plain HTTP lacks. */
export const newOnceKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Idempotency keys: a write keeps its key until it is accepted, so a double click or a retry counts once. */
export function onceKeys() {
  let pending, key;
  return {
    keyFor(content) {
      if (content !== pending) key = newOnceKey();
      pending = content;
      return key;
    },
    accepted() {
      pending = undefined;
    },
  };
}
