// Move a threshold through two classes' probabilities, and price the errors.
import { element } from "../dom.js";
import { chart, key } from "../marks.js";
import { Plot } from "../plot.js";

/** @param {number} part @param {number} whole */
const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "undefined");

/**
 * `passed` and `misses` count the negatives and positives with no alarm, at each hundredth.
 * @param {import("../view.js").View} view
 * @param {{styles: Style[], axes: Axis[], bars: number[][], passed: number[], misses: number[],
 *   costs: (Chart & {ratio: number})[], start: number}} state
 */
export function build(view, { styles, axes, bars, passed, misses, costs, start }) {
  const classes = new Plot(view.pictures, "Each class's probabilities, cut by the threshold");
  const curve = new Plot(view.pictures, "The cost at each threshold, with this one ringed");
  const table = element("table");
  view.status.before(table);
  const shares = "bars: % of each class";
  key(view.key, styles, shares, "strong colour: errors", "dashed: 1 / (1 + cost of a miss)");
  view.slider("threshold", "Threshold", { max: 1, step: 0.01, value: 0.5 }, (t) => t.toFixed(2));
  view.slider("miss", "Cost of a miss", { max: costs.length - 1, value: start }, (n) =>
    String(Number(costs[n].ratio.toPrecision(3))),
  );
  return () => {
    const at = Math.round(100 * view.values.threshold);
    const cost = costs[view.values.miss];
    classes.clear();
    for (const [c, heights] of bars.entries()) {
      const top = heights.flatMap((height, n) => [20 * n, height, 20 * n + 20, height]);
      const shape = classes.path([[0, 500, ...top, 1000, 500]], true);
      const [from, to] = c ? [0, 10 * at] : [10 * at, 1000];
      classes.fill(shape, styles[c].colour, 0.35);
      classes.stroke(shape, styles[c].colour, 1); // a faint bar is lost on a dark ground
      classes.pen.save();
      classes.pen.clip(classes.path([[from, 0, to, 0, to, 1000, from, 1000]], true));
      classes.fill(shape, styles[c].colour);
      classes.pen.restore();
    }
    classes.stroke(classes.path([[10 * at, 0, 10 * at, 1000]]), classes.ink, 2);
    classes.axes(axes);
    chart(curve, cost, cost.lines[0].slice(2 * at, 2 * at + 2));

    const [hits, falseAlarms] = [misses[100] - misses[at], passed[100] - passed[at]];
    const rows = [
      ["truth", "no alarm", "alarm"],
      ["negative", `${passed[at]}\nright`, `${falseAlarms}\nfalse alarms`],
      ["positive", `${misses[at]}\nmisses`, `${hits}\nhits`],
    ];
    table.replaceChildren(
      ...rows.map((row, i) =>
        element("tr", {}, ...row.map((text, j) => element(i && j ? "td" : "th", {}, text))),
      ),
    );
    const total = (100 * (cost.ratio * misses[at] + falseAlarms)) / (passed[100] + misses[100]);
    view.say(
      `Precision ${percent(hits, hits + falseAlarms)}, recall ${percent(hits, misses[100])}, ` +
        `cost ${total.toFixed(1)} per 100 points`,
    );
  };
}
