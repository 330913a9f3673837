// The CodeMirror editor. Each file keeps its own state, so its history survives a change of tab.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { opHover, typeHover } from "./hover.ts";
import { margin } from "./margin.ts";
import { listeners, point, pointed } from "./pointing.ts";
import type { Problem } from "./protocol.ts";
import { tokens } from "./tokens.ts";

const pythonColours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "tok-keyword" },
  { tag: [tags.string, tags.special(tags.string)], class: "tok-string" },
  { tag: tags.number, class: "tok-number" },
  { tag: tags.comment, class: "tok-comment" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.meta], class: "tok-function" },
  { tag: tags.className, class: "tok-type" },
]);

const irColours = EditorView.decorations.of((view) => {
  const marks = [];
  const { doc } = view.state;
  for (let number = doc.lineAt(view.viewport.from).number; number <= doc.lineAt(view.viewport.to).number; number++) {
    const line = doc.line(number);
    for (const { kind, from, to } of tokens(line.text)) {
      marks.push(Decoration.mark({ class: `tok-${kind}` }).range(line.from + from, line.from + to));
    }
  }
  return Decoration.set(marks);
});

const light = StateEffect.define<number>();
const litLine = StateField.define<number>({
  create: () => 0,
  update: (line, { effects }) => effects.find((effect) => effect.is(light))?.value ?? line,
  provide: (field) =>
    EditorView.decorations.compute([field, "doc"], (state) => {
      const line = state.field(field);
      if (line < 1 || line > state.doc.lines) return Decoration.none;
      return Decoration.set(Decoration.line({ class: "lit" }).range(state.doc.line(line).from));
    }),
});

export class Editor {
  private readonly view: EditorView;
  private readonly states = new Map<string, EditorState>();
  private file = "";
  private program = -1;

  constructor(
    host: HTMLElement,
    private readonly onChange: (text: string) => void,
  ) {
    this.view = new EditorView({ parent: host });
    host.addEventListener("mousemove", (event) => {
      const height = event.clientY - this.view.documentTop;
      const block = this.view.lineBlockAtHeight(height);
      if (height <= block.bottom) this.pointAt(block.from);
    });
    listeners.add(() => {
      // CodeMirror refuses a change from within another, and moving the cursor points.
      queueMicrotask(() => this.view.dispatch({ effects: light.of(pointed?.file === this.file ? pointed.line : 0) }));
    });
  }

  /** `program` changes when another program is opened, whose files share no history with these. */
  show(file: string, text: string, program: number): void {
    if (program === this.program) this.states.set(this.file, this.view.state);
    else this.states.clear();
    [this.file, this.program] = [file, program];
    const kept = this.states.get(file);
    const isCurrent = kept?.doc.toString() === text;
    const state = kept && isCurrent ? kept : EditorState.create({ doc: text, extensions: this.extensions(file) });
    if (state !== this.view.state) this.view.setState(state);
  }

  /** Takes `Problem`s as JSON. */
  underline(problems: string): void {
    const clamp = (offset: number) => Math.min(offset, this.view.state.doc.length);
    const diagnostics = (JSON.parse(problems) as Problem[]).flatMap(({ place, title }) =>
      place?.file === this.file
        ? [{ from: clamp(place.from), to: clamp(place.to), severity: "error" as const, message: title }]
        : [],
    );
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  reveal(line: number): void {
    const { doc } = this.view.state;
    const anchor = doc.line(Math.max(1, Math.min(line, doc.lines))).from;
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }

  private pointAt(offset: number): void {
    point({ file: this.file, line: this.view.state.doc.lineAt(offset).number }, this);
  }

  private extensions(file: string): Extension {
    // The page runs the program on Mod-Enter, wherever the focus is.
    const keys = [{ key: "Mod-Enter", run: () => true }, ...closeBracketsKeymap, ...defaultKeymap, indentWithTab];
    return [
      file.endsWith(".mlir") ? [irColours, opHover] : [],
      file.endsWith(".py") ? [python(), syntaxHighlighting(pythonColours), typeHover(file)] : [],
      [lineNumbers(), history(), indentOnInput(), indentUnit.of("    "), bracketMatching(), closeBrackets(), litLine],
      file.endsWith(".py") ? margin(file) : [],
      keymap.of([...keys, ...historyKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-label": `Source of ${file}. Press Escape, then Tab, to leave.` }),
      EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
        if (docChanged) this.onChange(state.doc.toString());
        if (selectionSet) this.pointAt(state.selection.main.head);
      }),
    ];
  }
}
