// The compiler's worker. After a fault its memory cannot be trusted, so the page replaces it.

import init, { Compiler } from "../../generated/playground_compiler.js";
import type { Answer, Compiled, CompilerCalls, Explained, Listing, OpEntry, Question, Variable } from "../protocol.ts";
import { diffListing, type FunctionText } from "./diff.ts";
import { layOut } from "./layout.ts";
import { keepNamesIn } from "./library.ts";

const listings = new Map<string, Listing | undefined>();
let variables: Variable[] | undefined;
let notes: Explained[] | undefined;

function callsOf(compiler: Compiler): CompilerCalls {
  function listing(stage: string): Listing | undefined {
    if (!listings.has(stage)) {
      const made = compiler.listing(stage);
      const outline = made && (JSON.parse(made.outline) as Pick<Listing, "files" | "functions">);
      listings.set(stage, made && outline && { text: made.text, origins: made.origins, ...outline });
      made?.free();
    }
    return listings.get(stage);
  }
  return {
    compile(request) {
      const start = performance.now();
      const compiled = JSON.parse(compiler.compile(request)) as Compiled;
      if (compiled.summary) {
        listings.clear();
        variables = notes = undefined;
      }
      return { ...compiled, milliseconds: performance.now() - start };
    },
    module: () => compiler.module(),
    package() {
      const made = compiler.package();
      const [problem, files] = [made.problem, made.files];
      made.free();
      return problem ?? files.map((file) => ({ name: file.name, bytes: file.intoBytes() }));
    },
    listing,
    functions: (stage) => listing(stage)?.functions ?? [],
    diff(pass) {
      const sides = compiler.aroundPass(pass);
      return sides === undefined ? undefined : diffListing(...(JSON.parse(sides) as [FunctionText[], FunctionText[]]));
    },
    graph: (stage, name, withCold) => layOut(listing(stage), name, withCold),
    variables: () => (variables ??= JSON.parse(compiler.variables() ?? "[]") as Variable[]),
    notes: () => (notes ??= JSON.parse(compiler.notes() ?? "[]") as Explained[]),
    ops: () => JSON.parse(compiler.ops()) as OpEntry[],
  };
}

function describe(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  const isOverflow = /call stack|too much recursion/i.test(message);
  return isOverflow ? "the compiler ran out of stack, which is smaller in a browser" : message;
}

const ready = init({ module_or_path: new URL("compiler.wasm", location.href) }).then(({ memory }) => {
  keepNamesIn(memory);
  return callsOf(Compiler.start());
});

async function answer({ method, parameters }: Question): Promise<Answer> {
  try {
    const call = (await ready)[method] as (...parameters: unknown[]) => unknown;
    return { value: call(...parameters) };
  } catch (error) {
    return { fault: describe(error) };
  }
}

onmessage = async (event: MessageEvent<Question>) => postMessage(await answer(event.data));
