// Turn each .nlc-live cell of the page into an editor with its buttons.
import { element } from "../../../../nlc/widgets/js/dom.js";
import { field } from "./field.js";
import { ask, life, stop } from "./python.js";
import { keep, recall } from "./store.js";

const HELP = "Shift+Enter runs. Escape, then Tab, leaves the editor.";

/** @param {HTMLElement} root @param {number} number */
function enliven(root, number) {
  const { box = "", code: original = "", check } = root.dataset;
  let entry = recall(box);
  let waiting = 0;
  const status = element("span", { role: "status" });
  const say = (/** @type {string} */ text) => {
    status.textContent = text;
  };
  const [place, bar] = [element("div"), element("div", { class: "nlc-bar" })];
  const results = element("div", { class: "nlc-output tex2jax_ignore mathjax_ignore" });
  /** @type {import("./output.js").Output | undefined} its code comes with Python */
  let output;
  const built = root.querySelector(".cell_output"); // of the code as it was written

  /** @param {object} request */
  async function send(request) {
    waiting++;
    refresh();
    try {
      await ask({ box, ...request }, (message) => receive(message), say);
      if ("code" in request) receive();
      say("Done.");
    } catch (error) {
      say(/** @type {Error} */ (error).message);
    }
    waiting--;
    refresh();
  }

  /** @param {import("./python.js").Message} [message] */
  function receive(message) {
    built?.remove();
    output ??= new nlcOutput.Output(
      results,
      (changes) => send({ changes }),
      () => life.signal,
    );
    if (message) output.show(message);
    else output.clear();
  }

  /** @param {string} [check] */
  function run(check) {
    if (waiting) return;
    if (output) output.stale = true;
    text.wake(); // for the line numbers that an error gives
    send({ code: text.get(), check, upload: output?.upload ?? {} });
  }

  /** @param {import("./store.js").Entry} fresh */
  function save(fresh) {
    entry = fresh;
    if (!keep(box, entry))
      say("This browser does not keep your edits. Copy them before you leave.");
    refresh();
  }

  function refresh() {
    root.setAttribute("aria-busy", String(waiting > 0));
    // Not `disabled`, which would take the keyboard's place on the page away.
    for (const each of starts) each.setAttribute("aria-disabled", String(waiting > 0));
    halt.setAttribute("aria-disabled", String(!waiting));
    undo.hidden = entry.beforeReset === undefined;
  }

  /** @param {string} label @param {() => void} action */
  function button(label, action) {
    const made = element("button", { type: "button" }, label);
    made.addEventListener("click", action);
    bar.append(made);
    return made;
  }

  /** Put `code` in the editor, and what it held where Undo finds it. @param {string} code */
  function swap(code) {
    const before = text.get();
    if (before === code) return;
    text.set(code);
    text.wake();
    save({ code: entry.code, beforeReset: before === original ? undefined : before });
  }

  const starts = [
    button("Run", () => run()),
    ...(check ? [button("Check", () => run(check))] : []),
  ];
  const halt = button("Stop", () => waiting && stop());
  const reset = button("Reset", () => swap(original));
  const undo = button("Undo", () => {
    swap(entry.beforeReset ?? original);
    if (undo.hidden) reset.focus();
  });
  undo.title = "Bring back the code that was replaced";
  const help = element("p", { class: "nlc-help", id: `nlc-help-${number}` }, HELP);
  bar.append(status);
  const attributes = {
    "aria-label": `Python code, box ${number + 1}`,
    "aria-describedby": help.id,
  };
  const coloured = root.querySelector(".cell_input pre");
  const text = field(place, entry.code ?? original, coloured, attributes, {
    run: () => run(check),
    changed: (code) => save({ ...entry, code: code === original ? undefined : code }),
  });
  place.className = "nlc-editor tex2jax_ignore mathjax_ignore";
  root.querySelector(".cell_input")?.replaceWith(place, help, bar, results);
  // The playground hands its set-up over.
  root.addEventListener("nlc-code", (event) => {
    swap(/** @type {CustomEvent} */ (event).detail);
    root.scrollIntoView();
    starts[0].focus({ preventScroll: true });
    run();
  });
  refresh();
  if (entry.code === undefined) return;
  text.wake();
  say("This is your edited code. Press Run to see its result.");
}

const boxes = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".nlc-live"));
for (const [number, root] of boxes.entries()) enliven(root, number);
