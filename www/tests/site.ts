// Drives the built site in headless Chromium, as a visitor would.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";

import { type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";

import { serve } from "./server.ts";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];
const TIMEOUT_MS = 90_000;

function findBrowser(): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found =
    process.env.CHROMIUM ?? BROWSERS.flatMap((name) => folders.map((at) => join(at, name))).find(existsSync);
  if (!found) throw new Error("Chromium is not on PATH; set CHROMIUM to its executable");
  return found;
}

export async function launch() {
  const { server, url } = await serve(0, "/some/sub-path/");
  const browser = await chromium.launch({ executablePath: findBrowser(), args: ["--disable-gpu", "--disable-quic"] });
  return {
    url,
    /** Opens the site in a fresh profile, and waits for the first run. */
    async visit(address = url, options: BrowserContextOptions = {}): Promise<Visit> {
      const visit = new Visit(await browser.newPage({ viewport: { width: 1500, height: 860 }, ...options }));
      await visit.page.goto(address);
      await visit.status(/ran in/);
      return visit;
    },
    /** Of all the browser's processes so far. Unlike the clock, it hardly depends on what else the machine does. */
    async cpuMilliseconds(): Promise<number> {
      const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
      return processInfo.reduce((total, { cpuTime }) => total + cpuTime * 1000, 0);
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

export class Visit {
  /** Uncaught errors in the page. */
  readonly errors: string[] = [];
  readonly requests: string[] = [];
  readonly editor: Locator;
  readonly output: Locator;
  readonly menu: Locator;

  constructor(readonly page: Page) {
    page.setDefaultTimeout(TIMEOUT_MS);
    page.on("pageerror", (error) => this.errors.push(error.stack ?? error.message));
    page.context().on("request", (request) => this.requests.push(request.url()));
    this.editor = page.locator(".cm-content");
    this.output = page.locator(".output");
    this.menu = page.locator("header select");
  }

  pane(side = 0): Locator {
    return this.page.locator(".pane").nth(side);
  }

  /** Waits for an element with this text. */
  async see(selector: string, text: string | RegExp = "", within: Page | Locator = this.page): Promise<Locator> {
    const found = within.locator(selector, { hasText: text }).first();
    await found.waitFor();
    return found;
  }

  async status(text: RegExp): Promise<void> {
    await this.see("[role=status]", text);
  }

  async press(name: string, within: Page | Locator = this.page): Promise<void> {
    await within.getByRole("button", { name, exact: true }).click();
  }

  async type(text: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
    await this.see(".cm-line", text.trim().split("\n").at(-1));
  }

  /** Runs by the keyboard, and gives the output. */
  async run(text?: string): Promise<string> {
    if (text !== undefined) await this.type(text);
    await this.page.keyboard.press("ControlOrMeta+Enter");
    await this.status(/ran in/);
    return (await this.output.textContent()) ?? "";
  }

  async example(title: string): Promise<void> {
    await this.menu.selectOption({ label: title });
    await this.status(/ran in/);
  }

  async tab(name: string, side = 0): Promise<void> {
    await this.pane(side).locator("[role=tab]", { hasText: name }).click();
    await this.pane(side).locator(".viewer[aria-busy=false], .graph svg, .sizes").waitFor();
  }

  /** Puts the pointer on a word in a line of the source. */
  async hover(line: string, word: string): Promise<void> {
    const { x, y } = await (
      await this.see(".cm-line", line)
    ).evaluate((element, word) => {
      const box = document.createRange();
      box.selectNodeContents(element);
      const { left, width, top, height } = box.getBoundingClientRect();
      const text = element.textContent;
      return { x: left + (width * (text.indexOf(word) + 0.5)) / text.length, y: top + height / 2 };
    }, word);
    await this.page.mouse.move(x, y, { steps: 2 });
  }

  /** Playwright would scroll a wide row to its middle, and then find its start out of sight. */
  async hoverRow(row: Locator): Promise<void> {
    const { x, y } = await row.evaluate((element) => {
      element.scrollIntoView({ block: "nearest", inline: "start" });
      const { left, top } = element.getBoundingClientRect();
      return { x: left + 20, y: top + 8 };
    });
    await this.page.mouse.move(x, y);
  }

  async download(button: string, within?: Locator): Promise<Buffer> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button, within)]);
    return readFile(await download.path());
  }
}
