// The playground, tested through its page.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import type { Route } from "playwright-core";

import library from "../generated/library.json";
import { shell } from "./command.ts";
import { launch, type Visit } from "./site.ts";

const STAGES = ["ast", "parsed", "linked", "optimized", "lowered", "wat"];

const site = await launch();
after(() => site.close());

/** A test with a profile of its own, in which the page must throw nothing. */
function visiting(name: string, body: (visit: Visit) => Promise<void>): void {
  test(name, async () => {
    const visit = await site.visit();
    try {
      await body(visit);
    } finally {
      await visit.page.close();
      assert.deepEqual(visit.errors, []);
    }
  });
}

const commands = async ({ page }: Visit) =>
  (await page.locator(".commands").textContent())?.split(/\n(?=pydm-wasm)/) ?? [];

async function openFile(visit: Visit, name: string, content: string | Buffer): Promise<void> {
  const [chooser] = await Promise.all([visit.page.waitForEvent("filechooser"), visit.press("Open…")]);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
}

const LIBRARY: Record<string, { file: string }> = library.modules;
const addressOf = (path: string) => `${site.url}library/${LIBRARY[path]?.file}`;

visiting("the first view needs at most 2.5 MB gzipped", async (visit) => {
  const names = new Set(visit.requests.map((url) => url.slice(site.url.length) || "index.html"));
  assert.ok(names.has("compiler.wasm"));
  const size = [...names].reduce((total, name) => total + gzipSync(readFileSync(`dist/${name}`)).length, 0);
  console.log(`The first view: ${size} bytes in ${names.size} files`);
  assert.ok(size <= 2_500_000);
});

visiting("the first view calls compute, and the form calls it again", async (visit) => {
  assert.equal(await visit.output.textContent(), "103\n");
  await visit.status(/Compiled in .* ms · [\d,]+ bytes · ran in/);
  await visit.see(".row[data-source]", "int.mul", visit.pane(1));
  await visit.see(".cm-line .tok-keyword", "def");
  assert.deepEqual(
    visit.requests.filter((url) => !url.startsWith(site.url)),
    [],
  );
  await visit.page.getByLabel("a: int").fill("4");
  assert.equal(await visit.run(), "40\n");
  await visit.press("-O0");
  assert.equal(await visit.run(), "40\n");
  assert.equal((await commands(visit))[0], "pydm-wasm run compute.py -O0 --invoke compute -- 4 4 10");
});

visiting("every example has the command line's output and module", async (visit) => {
  const titles = await visit.menu.locator("option").allTextContents();
  assert.ok(titles.length >= 10);
  for (const title of titles) {
    await visit.example(title);
    const [run, build] = await commands(visit);
    assert.equal(await visit.output.textContent(), shell(`${run} 2>&1`).stdout.toString(), title);
    assert.ok((await visit.download("Get .wasm")).equals(shell(`${build} -o -`).stdout), title);
  }
});

visiting("every stage is lit from the source, points back, and downloads", async (visit) => {
  for (const stage of STAGES) {
    await visit.tab(stage);
    assert.equal(await visit.pane().locator(".track").count(), 1);
    await visit.hover("22 * b", "return");
    await visit.see(".row.lit[data-source='6']", "", visit.pane());
    await visit.hover("4 * c", "return");
    await visit.see(".row.lit[data-source='8']", "", visit.pane());
    // A line without ops leaves the view where it is.
    await visit.hover("else:", "else");
    await visit.see(".cm-line.lit", "else:");
    await visit.hoverRow(await visit.see(".row[data-source='8']", "", visit.pane()));
    await visit.see(".cm-line.lit", "4 * c");
    const text = await visit.download("Download", visit.pane());
    assert.ok(text.equals(shell(`pydm-wasm build compute.py --emit ${stage}`).stdout), stage);
    if (stage !== "ast") await visit.see("[aria-selected=true]", /\d ops/, visit.pane());
  }
  await visit.page.getByLabel("Side by side").uncheck();
  assert.equal(await visit.page.locator(".pane").count(), 1);
});

visiting("library functions fold, and hovering explains variables and ops", async (visit) => {
  await (await visit.see(".tok-keyword", "apply_binary", visit.pane())).hover();
  await visit.see("[role=tooltip]", "A binary operator");
  await visit.tab("linked");
  await visit.pane().locator(".viewer").press("End");
  await visit.hoverRow(await visit.see(".fold", "library functions", visit.pane()));
  await visit.page.mouse.down();
  await visit.page.mouse.up();
  await visit.see(".fold.nested", "pydmrtl$", visit.pane());
  await visit.example("Inferred types: a sieve");
  await visit.hover("return found", "found");
  await visit.see(".cm-tooltip", "found: list[int]");
});

visiting("the margin has the notes that `explain` prints, and drops them when they are out of date", async (visit) => {
  const source = "def total(xs, j):\n    for i in range(len(xs)):\n        j += len(xs[i])\n    return xs[j]\n";
  await visit.type(`${source}\nprint(total(input().split(), int(input())))\n`);
  await visit.see(".cm-line[data-notes*='index in bounds']", "xs[i]");
  await visit.see(".cm-line[data-notes*='index checked']", "xs[j]");
  await visit.see(".sign.proved[title*='xs: list[str]']");
  const left = (await visit.editor.boundingBox())?.x;
  await visit.type("def broken(:");
  assert.equal(await visit.page.locator(".sign, [data-notes]").count(), 0);
  assert.equal((await visit.editor.boundingBox())?.x, left, "the text must stay where it is");
});

visiting("passes show diffs and switch off; the graph and the sizes are drawn", async (visit) => {
  await visit.tab("passes");
  await visit.see(".row.removed", "load_", visit.pane());
  await (await visit.see(".passes button", "specialize")).click();
  await visit.see(".row.added", "func", visit.pane());
  for (const box of await visit.page.locator(".passes input:enabled").all()) {
    await box.uncheck();
    assert.equal(await visit.run(), "103\n");
    const [, build = ""] = await commands(visit);
    assert.match(build, /--disable-pass/);
    assert.ok((await visit.download("Get .wasm")).equals(shell(`${build} -o -`).stdout), build);
    await box.check();
  }
  await visit.tab("graph");
  await visit.page.getByLabel("Function", { exact: true }).selectOption("compute");
  await visit.see(".block", '"sub"');
  assert.deepEqual([await visit.page.locator(".block").count(), await visit.page.locator(".edge").count()], [3, 2]);
  await visit.tab("size");
  await visit.see(".sizes tr.program", "compute");
});

visiting("every IR stage opens as input", async (visit) => {
  for (const stage of STAGES.slice(1, 5)) {
    await visit.example("PyDM's compute");
    await visit.tab(stage);
    await visit.press("Edit as input", visit.pane());
    await visit.see("[aria-selected=true]", `compute.${stage}.mlir`);
    assert.equal(await visit.run(), "103\n", stage);
  }
  await visit.tab("ast");
  await visit.see(".viewer[data-message*='starts after']");
});

visiting("files, diagnostics, tracebacks, stdin and arguments", async (visit) => {
  await visit.type('x = "😀"; eval("1")');
  assert.match((await (await visit.see(".cm-lintRange-error")).textContent()) ?? "", /^eval/);
  await visit.see(".output a", "compute.py:1:");
  await visit.press("New");
  await visit.type("def fail():\n    raise KeyError(1)");
  visit.page.once("dialog", (dialog) => void dialog.accept("helper.py"));
  await visit.press("Rename");
  await openFile(visit, "app.py", "import sys, helper\r\nprint(input(), sys.argv[1:])\r\nhelper.fail()\r\n");
  await visit.see("[aria-selected=true]", "app.py main");
  await visit.page.getByText("Standard input").click();
  await visit.page.getByLabel("Standard input").fill("héllo\n");
  await visit.page.getByLabel("Arguments").fill("a 'b c'");
  assert.match(await visit.run(), /^héllo \['a', 'b c'\]\nTraceback[^]*KeyError: 1\n$/);
  await (await visit.see(".from-stderr a", 'File "helper.py", line 2')).click();
  await visit.see(".cm-line.lit", "raise KeyError");
  visit.page.once("dialog", (dialog) => void dialog.accept());
  await visit.press("Delete");
  await visit.see(".from-problem", "helper");
  await openFile(visit, "binary.py", Buffer.from([0xff, 0xfe]));
  await visit.see(".notice", "not UTF-8");
});

visiting("a library module is fetched once, when it is first imported, and again if that fails", async (visit) => {
  const [ours, cpythons] = [addressOf("modules/heapq.py"), addressOf("cpython/keyword.py")];
  const count = (address: string) => visit.requests.filter((url) => url === address).length;
  assert.deepEqual([count(ours), count(cpythons)], [0, 0]);
  assert.ok(!readFileSync("dist/compiler.wasm").includes(readFileSync("generated/library/modules/heapq.py")));

  // The import is guarded, so a compiler that took the file for absent would go on without it.
  const program = "try:\n    import keyword\nexcept ImportError:\n    pass\nprint(keyword.iskeyword('if'))";
  for (const [answer, message] of [
    [(route: Route) => route.abort(), "did not answer"],
    [(route: Route) => route.fulfill({ status: 503 }), "status 503"],
    [(route: Route) => route.fulfill({ body: "<html>" }), "sent something else"],
  ] as const) {
    await visit.page.context().route(cpythons, answer);
    await visit.type(`${program} # ${message}`);
    await visit.see(".from-problem", new RegExp(`cpython/keyword.py could not be fetched: .*${message}`));
    await visit.page.context().unroute(cpythons);
  }
  assert.equal(await visit.run(), "True\n");

  assert.equal(await visit.run("import heapq\nprint(heapq.heappop([1, 2]))"), "1\n");
  assert.equal(await visit.run("import heapq\nprint(heapq.heappop([2, 3]))"), "2\n");
  assert.equal(count(ours), 1);
  await visit.type("import nowhere");
  await visit.see(".from-problem", "nowhere");
  const known = Object.keys(LIBRARY).map(addressOf);
  assert.ok(visit.requests.every((url) => !url.includes("/library/") || known.includes(url)));
  assert.match(readFileSync("dist/library/CPYTHON-LICENSE.txt", "utf8"), /PYTHON SOFTWARE FOUNDATION LICENSE/);
});

visiting("the names of characters are fetched for a program that uses one", async (visit) => {
  const names = `${site.url}library/${library.names.file}`;
  assert.ok(!visit.requests.includes(names));
  await visit.page.context().route(names, (route) => route.abort(), { times: 1 });
  await visit.type('print("\\N{SNOWMAN}\\N{HANGUL SYLLABLE GAG}\\N{zero width space}")');
  await visit.see(".from-problem", "character names could not be fetched");
  assert.equal(await visit.run(), "\u2603\uac01\u200b\n");
});

visiting("programs get the tabs as files, and clocks, sleep, entropy and an environment", async (visit) => {
  const rename = async (name: string) => {
    visit.page.once("dialog", (dialog) => void dialog.accept(name));
    await visit.press("Rename");
  };
  await rename("compute.txt");
  await visit.see(".notice", "must end in .py");
  await openFile(visit, "words.txt", "é b\n");
  for (const [name, message] of [
    ["../words.txt", "plain path"],
    ["compute.py/words.txt", "already a file compute.py"],
  ] as const) {
    await visit.see("[aria-selected=true]", "words.txt");
    await rename(name);
    await visit.see(".notice", message);
  }
  await rename("data/wörds.txt");
  await visit.see("[aria-selected=true]", "data/wörds.txt");
  assert.equal(await visit.page.getByRole("button", { name: "Make main" }).count(), 0);
  await (await visit.see("[role=tab]", "compute.py")).click();
  await visit.see(".cm-line", "def compute");
  const program = `import os, sys, time
with open("data/wörds.txt", "a+") as file:
    file.write("more")
    file.seek(0)
    print(file.read().split(), sorted(os.listdir()), os.listdir("data"))
start = time.monotonic()
time.sleep(0.05)
print(time.monotonic() - start >= 0.0499, abs(time.time() - ${Date.now() / 1000}) < 3600)
print(len(set(os.urandom(70000)[-4000:])) > 200, os.environ["TERM"], sys.stdout.line_buffering)
try:
    open("large", "wb").truncate(1 << 40)
except OSError as error:
    print(error)`;
  const expected = `['é', 'b', 'more'] ['compute.py', 'data'] ['wörds.txt']
True True
True dumb True
[Errno 28] No space left on device
`;
  assert.equal(await visit.run(program), expected);
  assert.equal(await visit.run(), expected, "each run starts from the tabs");
  assert.equal((await commands(visit))[0], "pydm-wasm run compute.py --dir .");
});

visiting("a program downloads as the package that the command line builds", async (visit) => {
  const folder = mkdtempSync(`${tmpdir()}/playground-`);
  after(() => rmSync(folder, { recursive: true }));
  const source = readFileSync("../examples/compute.py");
  // The second name needs tar's record for long names.
  for (const name of ["compute", `größe${"_".repeat(90)}`]) {
    if (name !== "compute") {
      await openFile(visit, `${name}.py`, source);
      await visit.see("[aria-selected=true]", name);
      await visit.run();
    }
    writeFileSync(`${folder}/${name}.py`, source);
    writeFileSync(`${folder}/got.tgz`, await visit.download("Get package"));
    const script = `import("./package/${name}.js").then(({ compute }) => console.log(String(compute(5, 4, 10))))`;
    const steps = ["rm -rf package built", "tar xzf got.tgz", `pydm-wasm build --lib ${name}.py -o built >&2`];
    const { stdout, stderr } = shell([...steps, "diff -r package built", `node -e '${script}'`].join(" && "), folder);
    assert.equal(stdout.toString(), "103\n", stderr.toString());
  }
  await visit.run("def show(thing: complex) -> None:\n    pass");
  await visit.press("Get package");
  await visit.see(".notice", /No package was made: .*line 1/);
});

visiting("links open in a fresh profile, and drafts survive links and examples", async (visit) => {
  await visit.run("print('shared', 6 * 7)");
  await visit.press("-O0");
  await visit.tab("lowered");
  await visit.press("Share");
  await visit.see(".notice", "link");
  const link = visit.page.url();
  assert.match(link, /#v1:/);

  const other = await site.visit(link);
  assert.equal(await other.output.textContent(), "shared 42\n");
  await other.see("[aria-pressed=true]", "-O0");
  await other.see("[aria-selected=true]", "lowered");
  await other.page.close();

  await visit.run("print('mine')");
  await visit.page.goto(link);
  await visit.see(".output", "shared 42");
  await visit.example("Generators");
  await visit.page.reload();
  await visit.see(".output", "mine");
  await visit.example("Generators");
  await visit.run("print('newer')");
  await visit.example("Earlier draft: compute.py");
  await visit.see(".output", "mine");

  const notAProject = `${site.url}#v1:${gzipSync('{"program":{"files":[]}}').toString("base64url")}`;
  for (const [address, message] of [
    [link.slice(0, -9), "cut off"],
    [link.replace("#v1", "#v9"), "another version"],
    [notAProject, "does not hold a program"],
  ] as const) {
    await visit.page.goto(address);
    await visit.see(".notice", message);
  }
});

visiting("a link and a draft of version 1 open whole", async (visit) => {
  const stored = readFileSync("../tests/released/1/project.json", "utf8");
  await visit.page.evaluate((draft) => localStorage.setItem("pydm-wasm.draft", draft), stored);
  const opens = async (visit: Visit) => {
    await visit.see(".output", "42 from stdin");
    await visit.see("[aria-pressed=true]", "-O0");
    await visit.see("[aria-selected=true]", "lowered");
    await visit.see(".cm-line", "FACTOR = 2");
  };
  await visit.page.reload();
  await opens(visit);
  const other = await site.visit(`${site.url}#v1:${gzipSync(stored).toString("base64url")}`);
  await opens(other);
  await other.page.close();
});

visiting("output streams as text, Stop ends a loop, and a flood is capped", async (visit) => {
  const markup = "<script>document.title = 1</script><img src=x>";
  assert.equal(await visit.run(`import sys\nprint("${markup}")\nsys.exit("${markup}")`), `${markup}\n${markup}\n`);
  assert.equal(await visit.page.locator("main script, main img:not(.cm-widgetBuffer)").count(), 0);
  for (const [program, shown] of [
    ["print('started')\nwhile True: pass", "started"],
    ["import time\nprint('asleep')\ntime.sleep(1000)", "asleep"],
    ["while True: print('flood')", "Too much output"],
  ] as const) {
    await visit.type(program);
    await visit.press("Run");
    await visit.see(".output", shown);
    await visit.tab("wat");
    await visit.status(/running/);
    await visit.press("Stop");
    await visit.status(/stopped after/);
  }
  assert.equal(await visit.run("print('again')"), "again\n");
});

visiting("a fault in the compiler is reported, and the next edit works", async (visit) => {
  const worker = visit.page.workers().find((worker) => worker.url().endsWith("compiler.js"));
  await worker?.evaluate(() => {
    const overflow = (): never => overflow();
    TextDecoder.prototype.decode = overflow;
  });
  await visit.type("print(1)");
  await visit.see(".from-problem", "internal compiler error: the compiler ran out of stack");
  await visit.tab("lowered");
  await visit.see(".row", "", visit.pane());
  assert.equal(await visit.run("print(2)"), "2\n");
});

visiting("a stage of 100,000 lines keeps few rows in the page", async (visit) => {
  await visit.press("-O0");
  await visit.page.getByLabel("Show library").first().check();
  await visit.run();
  await visit.tab("wat");
  const viewer = visit.pane().locator(".viewer");
  await viewer.press("End");
  assert.ok(Number(await (await visit.see(".cursor", "", viewer)).getAttribute("data-row")) > 100_000);
  assert.ok((await viewer.locator(".row").count()) < 100);
});

visiting("themes, phone width, labels and the keyboard", async (visit) => {
  const { page } = visit;
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await visit.press("Theme");
  await page.reload();
  await visit.status(/ran in/);
  assert.notEqual(await background(), light);

  await visit.pane().locator("[aria-selected=true]").press("ArrowRight");
  await visit.see("[aria-selected=true]:focus", "linked");
  await visit.editor.press("Escape");
  await page.keyboard.press("Tab");
  assert.equal(await page.locator(".cm-content:focus").count(), 0);

  await page.setViewportSize({ width: 360, height: 740 });
  for (const tab of ["passes", "graph", "size", "wat"]) {
    await visit.tab(tab);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, tab);
    const unnamed = /^\s*- (button|textbox|checkbox|combobox|tab)(?! ")\b/m;
    assert.doesNotMatch(await page.locator("body").ariaSnapshot(), unnamed);
  }
});
