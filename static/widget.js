// Xiawen's suggestions in any field that has the attribute data-xiawen. See docs/widget.md.
(({ src, dataset: { model = "default", key } }) => {
  const api = new URL(`../api/models/${encodeURIComponent(model)}/`, src);
  const VISITOR = "X-Xiawen-Visitor";
  const TIMEOUT_MS = 3000;
  const SECRET = /(^|[^a-z])(cc|pin|otp|cv[vc]2?|csc|iban|ssn|pwd|pass|expiry)([^a-z]|$)|pass(word|wd|code|phrase)|one-time-code|(credit|debit).?card|card.?(n[uo]|holder)|security.?code|密码|卡号|验证码/i;
  const secrets = new WeakSet(); // A "show password" button makes a text field of a password field.
  const submitted = new WeakMap();
  let visitor, greeting, warned, detach;

  function warn(error) {
    if (warned !== `${error}`) console.warn("Xiawen:", (warned = `${error}`));
  }

  function remember(id) {
    try {
      if (id) localStorage[`xiawen:${api}`] = id;
      visitor = localStorage[`xiawen:${api}`];
    } catch {
      visitor = id ?? visitor; // Storage is blocked.
    }
  }

  async function post(call, text, options) {
    try {
      remember();
      const reply = await fetch(new URL(call, api), {
        method: "POST",
        headers: { "Content-Type": "application/json", ...(key && { "X-Xiawen-Key": key, ...(visitor && { [VISITOR]: visitor }) }) },
        body: JSON.stringify({ text }),
        credentials: key ? "omit" : "same-origin",
        ...options,
      });
      remember(reply.headers.get(VISITOR));
      const answer = await reply.json();
      return reply.ok ? answer : warn(answer.error);
    } catch (error) {
      warn(error);
    }
  }

  function isSecret(field) {
    const names = [field.getAttribute("autocomplete")];
    if (field.tagName === "INPUT") names.push(field.name, field.id, field.placeholder, field.ariaLabel, field.labels[0]?.textContent);
    if (field.type === "password" || SECRET.test(names.join(" ").replace(/([a-z])([A-Z])/g, "$1-$2"))) secrets.add(field);
    return secrets.has(field);
  }

  const isOurs = (field) =>
    field?.matches?.("[data-xiawen]") && /^(text|textarea|search)$/.test(field.type) && !isSecret(field) && !field.readOnly;

  /** Each line is a message. It is kept alive, as a submit may leave the page. */
  async function learn(fieldOrText) {
    if (fieldOrText?.tagName && isSecret(fieldOrText)) return false;
    const text = fieldOrText?.value ?? fieldOrText;
    const lines = text?.split?.("\n").filter((line) => line.trim()) ?? [];
    if (key && !visitor) await (greeting ??= post("suggest", "")); // Or each line would get an id of its own.
    const answers = await Promise.all(lines.map((line) => post("messages", line, { keepalive: true })));
    return answers.length > 0 && answers.every(Boolean);
  }

  function attach(field, Completer, view) {
    detach?.();
    if (!isOurs(field)) return;
    const wanted = { "aria-autocomplete": "both", "aria-controls": view.list.id, autocomplete: "off" };
    const added = Object.keys(wanted).filter((name) => !field.hasAttribute(name));
    for (const name of added) field.setAttribute(name, wanted[name]);
    view.open(field);
    const completer = new Completer({
      ...view,
      field,
      async ask(text, reply) {
        const answer = await (isOurs(field) && post("suggest", text, { signal: AbortSignal.timeout(TIMEOUT_MS) }));
        if (answer && !reply.outdated()) view.fill(answer.suggestions);
        reply.done(answer);
      },
    });
    detach = () => {
      detach = null;
      completer.destroy();
      view.list.remove();
      for (const name of added) field.removeAttribute(name);
    };
  }

  remember();
  // Captured, so that a field is read before the page's own handler clears it.
  addEventListener("submit", ({ target }) => {
    for (const field of [...target.elements].filter(isOurs)) {
      if (submitted.get(field) !== field.value) learn(field); // A double click counts once.
      submitted.set(field, field.value);
    }
  }, true);
  addEventListener("input", ({ target }) => submitted.delete(target), true);
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) if (oldValue === "password") secrets.add(target);
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

  // It follows the focus, so fields added later need no watching.
  const modules = [import(new URL("js/typing/completer.js", src)), import(new URL("js/widget/popup.js", src))];
  const ready = Promise.all(modules).then(([{ Completer }, { popup }]) => {
    const view = popup();
    addEventListener("focusin", ({ target }) => attach(target, Completer, view), true);
    addEventListener("focusout", () => detach?.(), true);
    attach(document.activeElement, Completer, view);
  }).catch(warn);
  window.Xiawen = { learn, ready };
})(document.currentScript);
