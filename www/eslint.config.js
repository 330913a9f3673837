import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  // Paths start at the repository's root, where ESLint runs.
  { ignores: ["www/dist", "www/generated", "**/target"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  {
    rules: {
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Add text as text." }))],
    },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["tests/libraries/web.test.mjs"], languageOptions: { globals: globals.browser } },
  // These are joined into one module, and use each other's names.
  {
    files: ["compiler/core/src/package/*.js"],
    rules: { "no-undef": "off", "prefer-const": "off", "@typescript-eslint/no-unused-vars": "off" },
  },
];
