import js from "@eslint/js";
import typescript from "typescript-eslint";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["dist", "generated"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  {
    rules: {
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Add text as text." }))],
    },
  },
];
