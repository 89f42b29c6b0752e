// The regression view, built up from level slices as a relief map is.
import { clamp, fixed } from "../dom.js";
import { key, points } from "../marks.js";
import { Plot } from "../plot.js";

/**
 * Heights run from 0 to 1. A layer is the ground on which the surface is at least that high.
 * @param {import("../view.js").View} view
 * @param {{
 *   scene: Scene, heights: number[], what: string,
 *   layers: {height: number, loops: Line[], top: string, side: string}[]
 * }} state
 */
export function build(view, { scene, heights, layers, what }) {
  const plot = new Plot(view.pictures, `A surface whose height is ${what}, with the points`, {
    aspect: 0.74,
  });
  key(view.key, scene.styles, scene.note);
  /** @param {number} value */
  const degrees = (value) => `${fixed(value, 0)}°`;
  view.slider("turn", "Turn", { min: -180, max: 180, value: -25 }, degrees);
  view.slider("tilt", "Tilt", { max: 90, value: 35 }, degrees);
  let grip = [0, 0];
  plot.follow((x, y, pressed) => {
    const turn = ((view.values.turn + 0.25 * (x - grip[0]) + 540) % 360) - 180;
    const tilt = clamp(view.values.tilt - 0.12 * (y - grip[1]), 0, 90);
    grip = [x, y];
    if (!pressed) view.set({ turn, tilt });
  });

  return () => {
    plot.clear();
    const [turn, tilt] = [view.values.turn, view.values.tilt].map((a) => (a * Math.PI) / 180);
    const [cos, sin, size] = [Math.cos(turn), Math.sin(turn), 0.65 * plot.height];
    const [depth, rise] = [Math.sin(tilt), 0.55 * Math.cos(tilt)];
    let height = 0;
    plot.pixel = (x, y) => {
      const [u, v] = [x / 1000 - 0.5, y / 1000 - 0.5];
      const up = (u * sin + v * cos) * depth + (height - 0.5) * rise;
      return [plot.width / 2 + size * (u * cos - v * sin), plot.height / 2 - size * up];
    };
    // From the bottom up, so that what is higher hides what is behind it.
    const thickness = 1 + (size * rise) / (layers.length - 1);
    let waiting = 0;
    for (const layer of layers) {
      height = layer.height;
      const path = plot.path(layer.loops, true);
      plot.fill(path, layer.top);
      // Wide lines are slow to draw. They are needed only edge on, where a slice has no area.
      plot.stroke(path, layer.side, depth < 0.2 ? thickness : 0.99 / plot.ratio);
      if (heights[waiting] <= height + 1e-9) points(plot, scene, { only: waiting++ });
    }
    for (const [c, { label }] of scene.styles.entries()) {
      height = heights[c];
      if (c < heights.length - 1) points(plot, scene, { only: c, alpha: 0.2 }); // hidden ones
      if (rise > 0.1)
        plot.text(`label ${label}`, 2, plot.pixel(500, 500)[1], "left", 1, 0.16 * plot.width);
    }
    height = 0;
    const middles = [plot.pixel(500, cos > 0 ? -80 : 1080), plot.pixel(sin > 0 ? -80 : 1080, 500)];
    for (const [n, [x, y]] of middles.entries()) {
      const length = n ? Math.hypot(sin, cos * depth) : Math.hypot(cos, sin * depth);
      if (length > 0.3) plot.text(scene.axes[n].name, x, y + 16 * Math.cos(tilt)); // unless end on
    }
    if (view.values.tilt > 85) view.say("From above, this is the separator view.");
    else view.say(`The height of the surface is ${what}. Each point is at its label's height.`);
  };
}
