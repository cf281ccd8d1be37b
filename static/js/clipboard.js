/** Copies an element's text without its styles, and says whether it could. If not, the text is left selected. */
export function copyText(element) {
  const asPlainText = (event) => {
    event.clipboardData.setData("text/plain", element.textContent);
    event.preventDefault();
  };
  getSelection().selectAllChildren(element);
  document.addEventListener("copy", asPlainText);
  const copied = document.execCommand("copy"); // A page on plain HTTP has no navigator.clipboard.
  document.removeEventListener("copy", asPlainText);
  if (copied) getSelection().removeAllRanges();
  return copied;
}
