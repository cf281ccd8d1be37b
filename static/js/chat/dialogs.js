// "Why?" and "Your data". A listbox may hold no buttons, so what can be done with a suggestion lives in a dialog.
const $ = (id) => document.getElementById(id);
const afterSuccess = (element, listener) =>
  element.addEventListener("htmx:afterRequest", ({ detail }) => detail.successful && listener());

export function setUpDialogs(completer, conversation) {
  const { field, list } = completer;
  const form = $("why-form");

  // A click in a dialog takes the page's selection, and the caret would come back at the start of the text.
  let caret;
  function open(dialog) {
    caret = [field.selectionStart, field.selectionEnd];
    dialog.showModal();
  }
  field.addEventListener("focus", () => {
    if (!caret) return;
    field.setSelectionRange(0, 0);
    field.setSelectionRange(...caret);
    caret = null;
  });

  function choice({ dataset }, checked) {
    const label = $("why-choice").content.firstElementChild.cloneNode(true);
    Object.assign(label.firstElementChild, { value: dataset.text, checked }).dataset.replaces = dataset.replaces;
    label.lastElementChild.textContent = dataset.text;
    return label;
  }

  function explain(chosen = completer.best) {
    if (!chosen) return;
    document.head.append($("why-styles").content); // Moved, so it loads once, and only for those who ask.
    const fields = { text: completer.context, ...conversation.fields };
    for (const [name, value] of Object.entries(fields)) form.elements[name].value = value;
    $("why-choices").replaceChildren(...completer.options.map((option) => choice(option, option === chosen)));
    for (const id of ["why-answer", "why-problem"]) $(id).replaceChildren();
    open($("why-dialog"));
    const radio = form.querySelector(":checked");
    radio.focus();
    radio.dispatchEvent(new Event("change", { bubbles: true }));
  }

  form.addEventListener("change", ({ target }) => (form.elements.replaces.value = target.dataset.replaces), true);
  form.addEventListener("submit", (event) => event.preventDefault());
  $("why").addEventListener("mousedown", (event) => event.preventDefault()); // So that closing returns to the field.
  $("why").addEventListener("click", () => explain());
  list.addEventListener("contextmenu", (event) => {
    const option = event.target.closest("[role=option]");
    if (!option) return;
    event.preventDefault();
    explain(option);
  });
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.altKey) return;
    event.preventDefault();
    explain();
  });
  afterSuccess($("hide"), () => $("why-dialog").close());

  afterSuccess($("open-personal"), () => open($("personal-dialog")));
  document.addEventListener("forgotten", () => $("personal-dialog").close());
}
