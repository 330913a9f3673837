// Runs a Python file on the Pyodide that is installed in a folder.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";

const [folder, program] = process.argv.slice(2);
const pyodide = await createRequire(`${folder}/`)("pyodide").loadPyodide();
pyodide.runPython(readFileSync(program, "utf8"));
