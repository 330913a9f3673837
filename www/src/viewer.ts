// Shows a stage or a diff. Only the rows in sight are in the document, so length costs nothing.

import { ask } from "./compiler.ts";
import { element } from "./dom.ts";
import { type Row, rowsOf } from "./folds.ts";
import { showOpTip } from "./ops.ts";
import { isPointed, listeners, point, revealSource } from "./pointing.ts";
import { type Listing, type SourceLine, sourceLine } from "./protocol.ts";
import { highlight } from "./tokens.ts";

/** The same as `--row` in the style sheet. */
const ROW_HEIGHT = 19;
const SPARE_ROWS = 12;
const MOST_COLUMNS = 2000;
const NOTHING: Listing = { text: "", files: [], origins: new Uint32Array(), functions: [] };

export class Viewer {
  private listing = NOTHING;
  private lines: string[] = [];
  private rows: Row[] = [];
  private opened = new Set<string>();
  private foldsLibrary = true;
  private isDiff = false;
  /** The row that the keyboard is on. */
  private cursor = 0;
  /** What is shown. While it stays the same, so does the scroll position. */
  private subject = "";
  private requests = 0;
  private readonly life = new AbortController();
  private readonly drawn = new Map<number, HTMLElement>();
  private readonly window = element("div", "rows");
  private readonly track = element("div", "track", this.window);
  private readonly resizes = new ResizeObserver(() => this.draw());

  constructor(private readonly host: HTMLElement) {
    // Leptos keeps the host when a pane goes from one stage to another.
    host.replaceChildren(this.track);
    const on = <Name extends keyof HTMLElementEventMap>(
      name: Name,
      handle: (event: HTMLElementEventMap[Name]) => void,
    ) => host.addEventListener(name, handle, { signal: this.life.signal });
    on("scroll", () => this.draw());
    on("keydown", (event) => this.press(event));
    on("mousemove", (event) => {
      point(this.sourceOf(this.rows[this.indexAt(event)]), this);
      void showOpTip((event.target as Element).closest(".tok-keyword"));
    });
    on("click", (event) => {
      if (getSelection()?.isCollapsed !== false) this.activate(this.indexAt(event));
    });
    for (const leaving of ["mouseleave", "blur", "wheel"] as const) on(leaving, () => void showOpTip(null));
    this.resizes.observe(host);
    listeners.add(this.follow);
  }

  destroy(): void {
    this.requests++;
    this.life.abort();
    this.resizes.disconnect();
    listeners.delete(this.follow);
    void showOpTip(null);
  }

  /** `program` changes when another program is opened, but not with an edit. */
  showStage(stage: string, foldsLibrary: boolean, program: number): void {
    const absent = `The input starts after the stage “${stage}”.`;
    void this.load(ask("listing", stage), `${stage} ${foldsLibrary} ${program}`, foldsLibrary, false, absent);
  }

  showPass(pass: string, foldsLibrary: boolean, program: number): void {
    const absent = `The pass “${pass}” did not run.`;
    void this.load(ask("diff", pass), `${pass} ${foldsLibrary} ${program}`, foldsLibrary, true, absent);
  }

  private async load(
    question: Promise<Listing | undefined | null>,
    subject: string,
    foldsLibrary: boolean,
    isDiff: boolean,
    absent: string,
  ): Promise<void> {
    const request = ++this.requests;
    this.host.ariaBusy = "true";
    const answer = await question.catch((error: Error) => error.message);
    if (request !== this.requests || answer === null) return;
    const isNew = subject !== this.subject;
    [this.subject, this.foldsLibrary, this.isDiff] = [subject, foldsLibrary, isDiff];
    this.listing = typeof answer === "object" ? answer : NOTHING;
    this.lines = this.listing.text.split("\n").slice(0, -1);
    const empty = isDiff ? "This pass changed nothing." : "The program is empty.";
    this.host.dataset.message = this.lines.length > 0 ? "" : typeof answer === "object" ? empty : (answer ?? absent);
    if (isNew) this.opened.clear();
    this.refold();
    if (isNew) {
      this.host.scrollTo(0, 0);
      this.scrollToRow(this.home());
    }
    this.draw();
    this.host.ariaBusy = "false";
  }

  private refold(): void {
    this.rows = rowsOf(this.lines.length, this.listing.functions, this.foldsLibrary ? this.opened : null);
    this.track.style.height = `${this.rows.length * ROW_HEIGHT}px`;
    this.drawn.clear();
    this.window.replaceChildren();
  }

  /** Where the user's own code is: the start of it, in the function that has most. */
  private home(): number {
    let best = { count: 0, line: 0 };
    for (const { name, start, end, isLibrary } of this.listing.functions) {
      if (isLibrary || name.endsWith("__annotate__")) continue;
      const own = Array.from({ length: end - start }, (_, offset) => start + offset).filter((at) => this.isWork(at));
      const first = own[0] ?? start;
      if (own.length > best.count) best = { count: own.length, line: first - start < SPARE_ROWS ? start : first };
    }
    return this.rows.indexOf(best.line);
  }

  /** Constants are hoisted far from where they are used. */
  private isWork(row: Row): boolean {
    return typeof row === "number" && !!this.listing.origins[row] && !this.lines[row]?.includes(" = constant ");
  }

  private sourceOf(row: Row | undefined): SourceLine | null {
    return typeof row === "number" ? sourceLine(this.listing.files, this.listing.origins[row]) : null;
  }

  private indexAt(event: MouseEvent): number {
    return Math.floor((event.clientY - this.track.getBoundingClientRect().top) / ROW_HEIGHT);
  }

  private inSight(): [number, number] {
    const { scrollTop, clientHeight } = this.host;
    return [Math.ceil(scrollTop / ROW_HEIGHT), Math.floor((scrollTop + clientHeight) / ROW_HEIGHT)];
  }

  private scrollToRow(index: number): void {
    this.cursor = Math.max(0, index);
    this.host.scrollTop = (this.cursor - 1) * ROW_HEIGHT;
  }

  private readonly follow = (from: object): void => {
    const isLit = (row: Row) => isPointed(this.sourceOf(row));
    if (from !== this && !this.rows.slice(...this.inSight()).some((row) => isLit(row) && this.isWork(row))) {
      const work = this.rows.findIndex((row) => isLit(row) && this.isWork(row));
      const index = work >= 0 ? work : this.rows.findIndex(isLit);
      if (index >= 0) this.scrollToRow(index);
    }
    this.draw();
  };

  private activate(index: number): void {
    const row = this.rows[index];
    if (row === undefined) return;
    this.cursor = index;
    if (typeof row === "number") return revealSource(this.sourceOf(row));
    if (!this.opened.delete(row.key)) this.opened.add(row.key);
    this.refold();
    this.draw();
  }

  private press(event: KeyboardEvent): void {
    const [first, end] = this.inSight();
    const [page, all] = [end - first, this.rows.length];
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: all, Home: -all }[event.key];
    if (event.key === "Escape") void showOpTip(null);
    if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      this.activate(this.cursor);
    }
    if (step === undefined) return;
    event.preventDefault();
    const from = this.cursor < first || this.cursor >= end ? first : this.cursor;
    this.cursor = Math.max(0, Math.min(all - 1, from + step));
    if (this.cursor < first) this.host.scrollTop = this.cursor * ROW_HEIGHT;
    if (this.cursor >= end) this.host.scrollTop = (this.cursor + 1) * ROW_HEIGHT - this.host.clientHeight;
    point(this.sourceOf(this.rows[this.cursor]), this);
    this.draw();
    void showOpTip(this.window.querySelector(".cursor .tok-keyword"));
  }

  /** Rows that stay in sight keep their elements, since replacing them would end a selection or a click. */
  private draw(): void {
    const [first, last] = this.inSight();
    const [start, end] = [Math.max(0, first - SPARE_ROWS), last + SPARE_ROWS];
    for (const [index, made] of this.drawn) {
      if (index >= start && index < end) continue;
      made.remove();
      this.drawn.delete(index);
    }
    let previous: HTMLElement | undefined;
    for (const [offset, row] of this.rows.slice(start, end).entries()) {
      const index = start + offset;
      let made = this.drawn.get(index);
      if (!made) {
        this.drawn.set(index, (made = this.drawRow(row)));
        made.dataset.row = String(index);
        if (previous) previous.after(made);
        else this.window.prepend(made);
      }
      made.classList.toggle("cursor", index === this.cursor);
      made.classList.toggle("lit", isPointed(this.sourceOf(row)));
      previous = made;
    }
    this.window.style.top = `${start * ROW_HEIGHT}px`;
  }

  private drawRow(row: Row): HTMLElement {
    if (typeof row !== "number") {
      const made = element("div", row.isNested ? "row fold nested" : "row fold", row.label);
      [made.role, made.ariaExpanded] = ["button", String(row.isOpen)];
      return made;
    }
    const whole = this.lines[row] ?? "";
    const text = whole.length > MOST_COLUMNS ? whole.slice(0, MOST_COLUMNS) + "…" : whole;
    const source = this.sourceOf(row);
    const made = element("div", "row", ...highlight(text));
    if (source) made.dataset.source = String(source.line);
    made.classList.toggle("added", this.isDiff && text.startsWith("+"));
    made.classList.toggle("removed", this.isDiff && text.startsWith("-"));
    return made;
  }
}
