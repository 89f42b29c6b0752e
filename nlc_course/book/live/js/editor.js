// CodeMirror, set up for Python.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import * as language from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** @typedef {{run: () => void, changed: (code: string) => void}} Listeners */

/**
 * @param {HTMLElement} plain what the editor replaces
 * @param {string} code @param {Record<string, string>} attributes @param {Listeners} on
 * @param {{anchor: number, head: number, editing: boolean}} [focus] if the reader is in `plain`
 */
export function editor(plain, code, attributes, on, focus) {
  const run = () => {
    on.run();
    return true;
  };
  // Tab indents only once the reader is editing, so that one who is passing through is not held.
  // After that, Escape and then Tab leaves.
  let editing = Boolean(focus?.editing);
  const edit = () => {
    editing = true;
  };
  const { run: indent, shift: outdent } = indentWithTab;
  const view = new EditorView({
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
  plain.after(view.dom);
  if (focus) {
    const [anchor, head] = [focus.anchor, focus.head].map((at) => Math.min(at, code.length));
    view.dispatch({ selection: { anchor, head } });
    view.focus(); // before the other goes, so that a phone keeps its keyboard up
  }
  plain.remove();
  return {
    get: () => view.state.doc.toString(),
    set: (/** @type {string} */ insert) =>
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
  };
}
