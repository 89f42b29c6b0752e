// A box's code. It starts as plain editable text, and becomes the editor when a reader turns to it.
import { element } from "../../../../nlc/widgets/js/dom.js";
import { load } from "./load.js";

/** The selection's two ends, as places in the text of `root`. @param {HTMLElement} root */
function selected(root) {
  const { anchorNode, anchorOffset, focusNode, focusOffset } = /** @type {Selection} */ (
    getSelection()
  );
  const place = (/** @type {Node | null} */ node, /** @type {number} */ offset) => {
    const range = new Range();
    range.setStart(root, 0);
    if (node && root.contains(node)) range.setEnd(node, offset);
    return range.toString().length;
  };
  return { anchor: place(anchorNode, anchorOffset), head: place(focusNode, focusOffset) };
}

/**
 * @param {HTMLElement} parent @param {string} code @param {Element | null} coloured the page's copy
 * @param {Record<string, string>} attributes @param {import("./editor.js").Listeners} on
 */
export function field(parent, code, coloured, attributes, on) {
  const plain = element("div", {
    ...{ class: "nlc-plain", role: "textbox", "aria-multiline": "true", tabindex: 0 },
    ...{ contenteditable: "plaintext-only", spellcheck: "false", autocapitalize: "off" },
    ...attributes,
  });
  parent.append(plain);
  let text = {
    get: () => code,
    set(/** @type {string} */ fresh) {
      plain.textContent = code = fresh;
      on.changed(code);
    },
  };
  if (coloured?.textContent?.trimEnd() === code) plain.append(...coloured.childNodes);
  else plain.append(code);

  let editing = false;
  /** @type {Promise<unknown> | undefined} */
  let released;
  async function wake() {
    try {
      await load(EDITOR);
    } catch {
      return; // the plain text serves
    }
    await released; // a selection that is being dragged
    if (!plain.isConnected) return;
    const focus = document.activeElement === plain ? { ...selected(plain), editing } : undefined;
    text = nlcEditor.editor(plain, code, attributes, on, focus);
  }

  plain.addEventListener("focus", wake);
  plain.addEventListener("pointerdown", () => {
    editing = true;
    released = new Promise((resolve) => {
      for (const end of ["pointerup", "pointercancel"])
        addEventListener(end, resolve, { once: true });
    });
  });
  plain.addEventListener("input", () => {
    editing = true;
    // biome-ignore lint/performance/useDomNodeTextContent: a browser may end a line with <br>
    code = plain.innerText.replace(/\n$/, "");
    on.changed(code);
  });
  plain.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    on.run();
  });
  // The book turns its pages with the arrow keys, and opens its search with others.
  parent.addEventListener("keydown", (event) => event.stopPropagation());
  return { get: () => text.get(), set: (/** @type {string} */ fresh) => text.set(fresh), wake };
}
