// What `explain` says of each line: a sign in the gutter, and the notes after the line's text.

import { type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker, ViewPlugin, type ViewUpdate } from "@codemirror/view";

import { ask, compileListeners } from "./compiler.ts";
import { element } from "./dom.ts";

/** Explaining optimises the program again, and an edit would wait for it, so it starts only after a pause. */
const PAUSE_MS = 700;

class Notes extends GutterMarker {
  constructor(readonly notes: string[]) {
    super();
  }

  override toDOM(): Node {
    const has = (sign: string) => this.notes.some((note) => note.startsWith(sign));
    const sign = has("-")
      ? element("span", "sign dynamic", has("+") ? "±" : "−")
      : element("span", has("+") ? "sign proved" : "sign", has("+") ? "+" : ":");
    sign.title = this.notes.join("\n");
    return sign;
  }

  /** The editor's edge may cut it short, so remarks come before types, and without their reasons. */
  brief(): string {
    const remarks = this.notes.filter((note) => !note.startsWith(":")).map((note) => note.slice(2).split(":")[0]);
    const types = this.notes.filter((note) => note.startsWith(":")).map((note) => note.slice(2));
    return [...new Set(remarks), ...types].join(" · ");
  }
}

const replace = StateEffect.define<RangeSet<Notes>>();
const notesField = StateField.define<RangeSet<Notes>>({
  create: () => RangeSet.empty as RangeSet<Notes>,
  // An edit to one line can change what holds on any other.
  update: (notes, { effects, docChanged }) =>
    effects.find((effect) => effect.is(replace))?.value ?? (docChanged ? (RangeSet.empty as RangeSet<Notes>) : notes),
  provide: (field) =>
    EditorView.decorations.from(field, (notes) => {
      const lines = [];
      for (const cursor = notes.iter(); cursor.value; cursor.next()) {
        lines.push(Decoration.line({ attributes: { "data-notes": cursor.value.brief() } }).range(cursor.from));
      }
      return Decoration.set(lines);
    }),
});

async function refresh(view: EditorView, file: string): Promise<void> {
  const explained = (await ask("notes").catch(() => null))?.find(({ name }) => name === file);
  const { doc } = view.state;
  // The answer is about the last text that compiled.
  if (!explained || !view.state.toText(explained.source).eq(doc)) return;
  const lines = explained.lines.filter(({ line }) => line >= 1 && line <= doc.lines);
  const markers = lines.map(({ line, notes }) => new Notes(notes).range(doc.line(line).from));
  view.dispatch({ effects: replace.of(RangeSet.of(markers)) });
}

export function margin(file: string): Extension {
  const watcher = ViewPlugin.define((view) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const schedule = () => {
      clearTimeout(timer);
      timer = setTimeout(() => void refresh(view, file), PAUSE_MS);
    };
    compileListeners.add(schedule);
    schedule();
    return {
      update({ docChanged }: ViewUpdate) {
        if (docChanged) clearTimeout(timer);
      },
      destroy() {
        clearTimeout(timer);
        compileListeners.delete(schedule);
      },
    };
  });
  return [notesField, watcher, gutter({ class: "signs", markers: (view) => view.state.field(notesField) })];
}
