// Carry the points, the ground under them and the boundary from input space to feature space.
import { clamp } from "../dom.js";
import { key, picture, points, regions } from "../marks.js";
import { Plot } from "../plot.js";

/** From 0 to 1, with a gentle start and end. @param {number} part */
function eased(part) {
  const t = clamp(part, 0, 1);
  return (t + t * t * (3 - 2 * t)) / 2;
}

/**
 * @typedef {[Line, Line]} Journey the same places before and after the transform
 * @param {import("../view.js").View} view
 * @param {{
 *   from: Scene, to: Scene, before: Regions, after: Regions, flat: boolean, inTurn: boolean,
 *   ground: Journey[][], boundary: Journey[]
 * }} state with `inTurn`, one axis changes and then the other, like folding a sheet twice
 */
export function build(view, { from, to, before, after, flat, inTurn, ground, boundary }) {
  const start = new Plot(view.pictures, "The input space", { aspect: 0.74 });
  start.box.classList.add("nlc-printed"); // paper shows both ends of the journey
  const plot = new Plot(view.pictures, "Points and boundary between input and feature space", {
    aspect: 0.74,
  });
  picture(start, from, { regions: before });
  key(view.key, from.styles, flat && boundary.length ? "┃ boundary point" : "", from.note, to.note);
  view.sweep("lift", 200, inTurn ? 7 : 4);
  view.slider("lift", "Lift", { max: 200, value: 0 }, (value) => `${Math.round(value / 2)}%`);
  view.still = { lift: 200 };

  /** @param {number} part */
  const story = (part) => {
    if (part === 0) return "Input space: each point sits at its inputs.";
    if (part === 1) return `Feature space${after.length ? ": the boundary is flat." : "."}`;
    if (!inTurn) return "Each point travels to its features.";
    const n = Number(part > 0.5);
    return `${n ? "Then" : "First"} ${to.axes[n].name} replaces ${from.axes[n].name}.`;
  };

  return () => {
    const part = view.values.lift / 200;
    const t = [0, 1].map((n) => eased(inTurn ? 2 * part - n : part)); // across, and up
    /** @param {Journey} journey */
    const between = ([a, b]) => a.map((place, i) => place + t[i % 2] * (b[i] - place));
    const arrival = clamp(10 * part - 9, 0, 1);
    plot.clear();
    plot.inside(() => {
      if (part < 0.1 && !ground.flat().length) regions(plot, before, from.styles, 1 - 10 * part);
      if (arrival) regions(plot, after, from.styles, 0.7 * arrival);
      for (const [c, pieces] of ground.entries()) {
        const { colour } = from.styles[c];
        const tiles = pieces.map(between);
        // Tiles are tinted one by one, so that folds show darker, like tracing paper.
        const tint = 0.24 / (1 + t[0]) / (1 + t[1]) / (1 + arrival);
        for (const tile of flat ? [] : tiles) plot.fill(plot.path([tile]), colour, tint);
        plot.stroke(plot.path(tiles), colour, flat ? 5 : 0.5, flat ? 0.55 : 0.5 - 0.3 * part);
      }
      const edges = boundary.map(between);
      const lines = flat ? edges.map(([x, y]) => [x, y - 35, x, y + 35]) : edges;
      plot.stroke(plot.path(lines), plot.ink, 2.5);
      points(plot, { ...from, points: between([from.points, to.points]) });
    });
    // An axis in motion measures nothing, so its labels fade.
    const axes = t.map((moved, n) => (moved < 0.5 ? from : to).axes[n]);
    plot.axes(
      axes,
      t.map((moved) => Math.max(0, 6 * Math.abs(moved - 0.5) - 2)),
    );
    view.say(story(part));
  };
}
