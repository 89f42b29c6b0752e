// CodeMirror, set up for Python.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import * as language from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/**
 * @param {HTMLElement} parent @param {string} code @param {Record<string, string>} attributes
 * @param {{run: () => void, changed: (code: string) => void}} on
 */
export function editor(parent, code, attributes, on) {
  const run = () => {
    on.run();
    return true;
  };
  // Tab indents only once the reader is editing, so that one who is passing through is not held.
  // After that, Escape and then Tab leaves.
  let editing = false;
  const edit = () => {
    editing = true;
  };
  const { run: indent, shift: outdent } = indentWithTab;
  const view = new EditorView({
    parent,
    doc: code,
    extensions: [
      pythonLanguage,
      history(),
      lineNumbers(),
      language.indentUnit.of("    "),
      language.indentOnInput(),
      language.bracketMatching(),
      language.syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of(attributes),
      keymap.of([
        { key: "Shift-Enter", run },
        { key: "Mod-Enter", run },
        {
          key: "Tab",
          run: (target) => editing && Boolean(indent?.(target)),
          shift: (target) => editing && Boolean(outdent?.(target)),
        },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.domEventObservers({
        mousedown: edit,
        blur() {
          editing = false;
        },
      }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        editing = update.view.hasFocus;
        on.changed(update.state.doc.toString());
      }),
    ],
  });
  // The book turns its pages with the arrow keys, and opens its search with others.
  view.dom.addEventListener("keydown", (event) => event.stopPropagation());
  return {
    get: () => view.state.doc.toString(),
    set: (/** @type {string} */ insert) =>
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
  };
}
