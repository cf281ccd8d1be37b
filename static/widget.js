// Xiawen's suggestions in any text box that has the attribute data-xiawen:
// <script src="https://HOST/static/widget.js" data-model="MODEL" data-key="KEY" defer></script>
(({ src, dataset }) => {
  const widget = import(new URL("js/widget/main.js", src))
    .then(({ start }) => start({ root: new URL("..", src), model: dataset.model ?? "default", key: dataset.key }))
    .catch((error) => console.warn("Xiawen did not load:", error));
  // Resolves to whether the text was learned, and never rejects.
  window.Xiawen = { learn: async (fieldOrText) => {
    const text = fieldOrText?.value ?? fieldOrText; // Read now: the page is about to clear its field.
    return (await widget)?.learn(text, fieldOrText) ?? false;
  } };
})(document.currentScript);
