/** Idempotency keys: a write keeps its key until it is accepted, so a double click or a retry counts once. */
export function onceKeys() {
  let pending, key;
  return {
    keyFor(content) {
      // Not randomUUID(), which a page on plain HTTP lacks.
      if (content !== pending) key = crypto.getRandomValues(new Uint32Array(4)).join("-");
      pending = content;
      return key;
    },
    accepted() {
      pending = undefined;
    },
  };
}
