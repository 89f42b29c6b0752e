// Painting points, with a pointer or the keyboard.
import { clamp, element } from "../dom.js";
import { MAX_POINTS, paint } from "./settings.js";

const FULL = `The sheet is full: it holds ${MAX_POINTS} points. Undo or Clear to paint more.`;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * Add the painting tools, and return them with the keyboard's place on the plot.
 * @param {import("../view.js").View} view @param {import("../plot.js").Plot} plot
 * @param {Style[]} styles
 */
export function addBrush(view, plot, styles) {
  const tools = element("div", { class: "nlc-controls nlc-tools" });
  const cursor = [500, 500];
  let last = cursor;
  view.values.brush = "0";
  view.select(
    "brush",
    "Paint class",
    styles.map(({ label }, c) => [String(c), label]),
    tools,
  );
  /** The paintings that Clear took away. @type {string[]} */
  const cleared = [];
  const undo = () => {
    const { points } = view.values;
    view.set({ points: points ? points.slice(0, -5) : (cleared.pop() ?? "") });
  };
  const clear = () => {
    if (view.values.points) cleared.push(view.values.points);
    view.set({ points: "" });
  };
  view.button("Undo", undo, tools);
  view.button("Clear", clear, tools);
  const help = element("span", { "aria-live": "polite" });
  tools.append(help);
  view.root.append(tools);
  const full = () => view.values.points.length >= 5 * MAX_POINTS;

  /** @param {number[]} place */
  const add = (place) => {
    const { data, points, brush } = view.values;
    if (data !== "paint" || full()) return;
    last = place;
    view.set({ points: points + paint(place, Number(brush)) });
  };
  plot.follow((x, y, pressed) => {
    if (pressed || Math.hypot(x - last[0], y - last[1]) > 35) add([x, y]);
  });
  plot.canvas.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (arrow) for (const n of [0, 1]) cursor[n] = clamp(cursor[n] + 40 * arrow[n], 0, 1000);
    else if (event.key === "Enter" || event.key === " ") add([...cursor]);
    else return;
    event.preventDefault();
    event.stopPropagation(); // the book turns its pages with the arrow keys
    view.set();
  });
  view.shows.push(() => {
    const painting = view.values.data === "paint";
    tools.hidden = !painting;
    const text = full() ? FULL : "Press or drag on the picture, or use the arrow keys and Enter.";
    if (help.textContent !== text) help.textContent = text;
    plot.canvas.tabIndex = painting ? 0 : -1;
    plot.canvas.classList.toggle("nlc-pointable", painting);
  });
  return cursor;
}
