// A study page's question outlives a reload, Back, and a change of language or model.
// The server puts a short one in the address. A long one goes after the "#", which has room and is never sent.
// That of a [data-private] form stays out of the address, in this tab's own storage.
const form = document.getElementById("query");
const isPrivate = form?.matches("[data-private]");

function followAddress() {
  for (const link of document.querySelectorAll(".model-picker a, .masthead-tools a[hreflang]")) {
    const name = link.hreflang ? "lang" : "model";
    const address = new URL(location.href);
    address.searchParams.set(name, new URL(link.href).searchParams.get(name));
    if (name === "model") address.searchParams.delete("page"); // The other model may have fewer.
    link.href = address;
  }
  const signIn = document.querySelector(".account:not(.signed-in)");
  if (signIn) signIn.search = new URLSearchParams({ next: signIn.dataset.path + location.search });
}

function keep(values) {
  const address = new URL(form.action);
  if (isPrivate) sessionStorage.setItem(location.pathname, JSON.stringify([...values]));
  else address.hash = new URLSearchParams(values);
  if (address.href !== location.href) history.replaceState(history.state, "", address);
  followAddress();
}

function keptQuestion() {
  if (!isPrivate) return location.hash.slice(1);
  const addressAsks = [...new URLSearchParams(location.search).keys()].some((name) => form.elements.namedItem(name));
  return addressAsks ? null : JSON.parse(sessionStorage.getItem(location.pathname));
}

function askAgain() {
  const question = new URLSearchParams(keptQuestion() ?? "");
  const fields = [...form.querySelectorAll("[name]")];
  if (!fields.some(({ name }) => question.has(name))) return;
  for (const field of fields) {
    if (field.type === "checkbox") field.checked = Boolean(question.get(field.name));
    else field.value = question.get(field.name) ?? field.value;
  }
  // What is there answers another question.
  for (const part of document.querySelectorAll("#answer, #query-problem")) part.replaceChildren();
  htmx.ajax("post", form.action, { source: form, values: Object.fromEntries(question) });
}

for (const change of ["htmx:replacedInHistory", "htmx:pushedIntoHistory"]) document.addEventListener(change, followAddress);
followAddress();

if (form) {
  if (isPrivate) form.addEventListener("input", () => keep(new FormData(form)));
  else {
    document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr, requestConfig } }) => {
      if (requestConfig.verb === "post" && !xhr.getResponseHeader("HX-Replace-Url")) keep(requestConfig.formData);
    });
    addEventListener("hashchange", askAgain);
  }
  addEventListener("DOMContentLoaded", askAgain); // By then htmx is ready.
}
