// The address changes as one types. This keeps the masthead's links to another model or language on the same question.
function followAddress() {
  for (const link of document.querySelectorAll(".model-picker a, .masthead-tools a[hreflang]")) {
    const name = link.hreflang ? "lang" : "model";
    const address = new URL(location.href);
    address.searchParams.set(name, new URL(link.href).searchParams.get(name));
    link.href = address;
  }
}

for (const change of ["htmx:replacedInHistory", "htmx:pushedIntoHistory"]) document.addEventListener(change, followAddress);
followAddress();
