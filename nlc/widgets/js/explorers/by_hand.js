// Set the weights with sliders, and compare the cost with the optimizer's.
import { regionsOf } from "../contour.js";
import { fixed, floats } from "../dom.js";
import { COSTS, combine } from "../linear.js";
import { key, picture } from "../marks.js";
import { Plot } from "../plot.js";

/**
 * `rows` and `grid` hold the score's fixed part, then what each slider's weight multiplies.
 * @param {import("../view.js").View} view
 * @param {{
 *   scene: Scene, plane: Scene | null, corners: number[][], rows: string[], grid: string[],
 *   columns: number, flat: boolean, cost: keyof typeof COSTS, l2: number, heldPenalty: number,
 *   shares: string, weights: {name: string, best: number, reach: number, start: number}[]
 * }} state
 */
export function build(view, state) {
  const { scene, plane, weights, columns } = state;
  const [rows, grid] = [state.rows.map(floats), state.grid.map(floats)];
  const shares = floats(state.shares);
  const inputs = new Plot(view.pictures, "The regions that your weights predict", {
    title: "input space",
  });
  const features =
    plane && new Plot(view.pictures, "The same among the features", { title: "feature space" });
  key(view.key, scene.styles, "○ misclassified", scene.note);
  for (const [b, { name, reach, start }] of weights.entries()) {
    const range = { min: -reach, max: reach, step: reach / 1000, value: start, typed: true };
    view.slider(`w${b}`, name, range, (value) => fixed(value, reach < 1 ? 4 : 2));
  }
  const best = Object.fromEntries(weights.map((weight, b) => [`w${b}`, weight.best]));
  view.button("Show the optimizer's weights", () => view.set(best));
  view.still = best;

  /** @param {number[]} w */
  const judge = (w) => {
    const scores = combine(rows, [1, ...w]);
    const costs = scores.map((s, p) => COSTS[state.cost](scene.classes[p] ? s : -s));
    const penalty = w.slice(1).reduce((sum, weight) => sum + weight ** 2, state.heldPenalty);
    return {
      cost: costs.reduce((sum, cost, p) => sum + shares[p] * cost, 0) + state.l2 * penalty,
      wrong: scene.classes.flatMap((c, p) => (Number(scores[p] > 0) === c ? [] : [p])),
    };
  };
  const rival = judge(Object.values(best));

  return () => {
    const w = weights.map((_, b) => view.values[`w${b}`]);
    const { cost, wrong } = judge(w);
    const scores = combine(grid, [1, ...w]);
    const heights = state.flat ? [...scores.subarray(0, columns)] : [];
    const curve = heights.flatMap((s, n) => [(1000 * n) / (columns - 1), 500 + 400 * Math.tanh(s)]);
    picture(inputs, scene, { regions: regionsOf([scores], columns), curve: [curve], wrong });
    if (features) {
      picture(features, plane, { regions: regionsOf([combine(state.corners, w)], 2), wrong });
    }
    view.say(
      `Your ${state.cost} cost: ${fixed(cost, 4)} (${wrong.length} wrong). ` +
        `The optimizer's: ${fixed(rival.cost, 4)} (${rival.wrong.length} wrong).` +
        (cost < rival.cost - 1e-9 ? " You beat it!" : ""),
    );
  };
}
