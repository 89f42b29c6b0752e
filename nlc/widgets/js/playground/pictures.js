// The playground's pictures: confidence over the inputs, the feature space, and the two costs.
import { regionsOf } from "../contour.js";
import { element, fixed, rgb } from "../dom.js";
import { chart, picture, points } from "../marks.js";

/** @typedef {import("../plot.js").Plot} Plot */
/** @typedef {import("./session.js").Session} Session */

export const GRID = 65;

/** A square of places, row by row from the bottom. @param {number[][]} limits */
export function square(limits, size = GRID) {
  return Array.from({ length: size * size }, (_, n) =>
    limits.map(([a, b], k) => a + ((b - a) * (k ? Math.floor(n / size) : n % size)) / (size - 1)),
  );
}

/**
 * Fill a canvas with a pixel for each place of a square.
 * @param {HTMLCanvasElement} canvas @param {(n: number) => [number[], number]} tint colour, strength
 */
export function raster(canvas, tint, size = canvas.width) {
  const image = new ImageData(size, size);
  for (let n = 0; n < size * size; n++) {
    const [colour, strength] = tint(n);
    const at = 4 * ((size - 1 - Math.floor(n / size)) * size + (n % size));
    image.data.set(colour, at);
    image.data[at + 3] = 255 * strength;
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** The regions of every style, from those of the classes present. */
const spread = (/** @type {Session} */ { styles, trainer }, /** @type {Regions} */ found) =>
  styles.map((_, label) => found[trainer.labels.indexOf(label)] ?? []);

/** The winning class's colour, stronger as its probability rises. @param {Plot} plot @param {Session} now */
export function inputSpace(plot, now) {
  const { trainer, styles, scenes } = now;
  plot.clear();
  plot.inside(() => {
    if (!now.lack && trainer.steps) {
      const scores = trainer.scores(now.grid);
      const colours = trainer.labels.map((label) => rgb(styles[label].colour));
      const chance = 1 / colours.length;
      const shade = raster(element("canvas", { width: GRID, height: GRID }), (n) => {
        const [winner, probability] = trainer.best(scores.map((row) => row[n]));
        return [colours[winner] ?? [], (0.45 * (probability - chance)) / (1 - chance)];
      });
      plot.image(shade);
      for (const loops of regionsOf(scores, GRID).slice(1)) {
        plot.stroke(plot.path(loops, true), plot.ink, 1.6);
      }
    }
    points(plot, scenes[0]);
    points(plot, scenes[1], { hollow: true });
  });
  plot.axes(scenes[0].axes);
}

/** The points at their two features, where every boundary is straight. @param {Plot} plot @param {Session} now */
export function featureSpace(plot, now) {
  const { trainer, scenes, features } = now;
  const limits = [1, 2].map((b) => {
    const all = trainer.parts.flatMap(({ f }) => [...f[b]]);
    const [low, high] = [Math.min(...all), Math.max(...all)];
    return [low - (0.05 * (high - low) || 1), high + (0.05 * (high - low) || 1)];
  });
  const axes = limits.map(([a, b], n) => ends(features[n].name, fixed(a, 1), fixed(b, 1)));
  const [training, validation] = trainer.parts.map(({ f, y }, k) => ({
    ...scenes[k],
    axes,
    points: y.flatMap((_, p) => limits.map(([a, b], n) => (1000 * (f[n + 1][p] - a)) / (b - a))),
  }));
  const places = square(limits, 33);
  const rows = [0, 1, 2].map((b) => Float64Array.from(places, (place) => [1, ...place][b]));
  const found = trainer.steps ? regionsOf(trainer.scores(rows), 33) : [];
  picture(plot, training, { regions: spread(now, found) });
  points(plot, validation, { hollow: true });
}

/** @param {string} name @param {string} low @param {string} high @returns {Axis} */
function ends(name, low, high) {
  return { name, ticks: [low, high].map((text, n) => [1000 * n, text]) };
}

/** @param {Plot} plot @param {Session} now */
export function costs(plot, { trainer, lack }) {
  const histories = lack ? [] : [trainer.costs, trainer.validationCosts];
  const finite = histories.map((history) => history.filter(Number.isFinite));
  const top = 1.1 * Math.max(0.1, ...finite.map((history) => Math.max(...history)));
  const steps = Math.max(10, trainer.steps);
  const stride = Math.ceil(steps / 400) | 1; // odd, so that a zigzag stays in view
  const lines = finite.map((history) =>
    history.flatMap((cost, k) => (k % stride ? [] : [(1000 * k) / steps, (1000 * cost) / top])),
  );
  const axes = [ends("step", "0", String(steps)), ends("cost", "0", fixed(top, top < 10 ? 2 : 0))];
  chart(plot, { axes, lines });
}
