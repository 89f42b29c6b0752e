// Add the weighted features one at a time: the newest beside the sum so far.
import { key, picture, points } from "../marks.js";
import { Plot } from "../plot.js";

/**
 * @typedef {{favours: number | null, coats: Line[][]}} Side where a feature has one sign
 * @typedef {{sides: Side[], curve: Line[]}} Feature
 * @typedef {Frame & {text: string, errors: number, feature?: Feature}} Step
 * @param {import("../view.js").View} view
 * @param {{scene: Scene, ground: Scene, steps: Step[], features: number, total: number}} state
 */
export function build(view, { scene, ground, steps, features, total }) {
  const own = new Plot(view.pictures, "The newest feature, in the colour of the class it favours", {
    title: "the newest feature",
    aspect: 0.78,
  });
  const sum = new Plot(view.pictures, "The regions that the features added so far predict", {
    title: "the sum so far",
    aspect: 0.78,
  });
  const last = steps.length - 1;
  /** @param {number} n */
  const count = (n) => String(n < last ? n : features);
  const shade = "a feature has the colour of the class it favours";
  key(view.key, scene.styles, "○ misclassified", shade, scene.note);
  view.sweep("added", last, Math.min(15, last));
  view.slider("added", "Features", { max: last, value: 1 }, count);
  view.still = { added: steps[last].feature ? last : last - 1 };

  return () => {
    const n = steps[view.values.added] ? view.values.added : last;
    const { feature, text, errors } = steps[n];
    own.clear();
    own.inside(() => {
      for (const { favours, coats } of feature?.sides ?? []) {
        const colour = favours === null ? "#999999" : scene.styles[favours].colour;
        for (const coat of coats) own.fill(own.path(coat, true), colour, 0.13);
      }
      points(own, ground, { alpha: feature ? 0.7 : 0.12 });
      if (feature) own.stroke(own.path(feature.curve), own.ink, 2);
      else own.text(n ? "all the other features" : "no feature yet", ...own.pixel(500, 600));
    });
    own.axes(ground.axes);
    picture(sum, scene, steps[n]);
    view.say(`${text}, leaving ${errors} of ${total} wrong`);
  };
}
