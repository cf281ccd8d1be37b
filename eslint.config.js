import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

// These are older than the linter. Every other file is linted, so add none here.
const UNLINTED = [
  "static/js/chat/dialogs.js",
  "static/js/chat/page.js",
  "static/js/once.js",
  "static/js/teach.js",
  "static/js/typing/completer.js",
  "static/js/typing/field.js",
  "static/js/typing/spacing.js",
  "static/js/widget/popup.js",
  "static/vendor/htmx.min.js",
  "static/widget.js",
];

export default defineConfig([
  globalIgnores([".venv/", "dist/", ...UNLINTED]),
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, htmx: "readonly" } },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
]);
