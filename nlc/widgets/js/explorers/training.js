// Scrub or play the descent.
import { fixed } from "../dom.js";
import { chart, key, picture } from "../marks.js";
import { Plot } from "../plot.js";

/**
 * @typedef {Frame & {step: number, cost: number, errors: number, mark: Line}} Moment
 * @param {import("../view.js").View} view
 * @param {{scene: Scene, frames: Moment[], costs: Chart, total: number}} state
 */
export function build(view, { scene, frames, costs, total }) {
  const model = new Plot(view.pictures, "The points and the predicted regions at this step");
  const curve = new Plot(view.pictures, "The cost after each step, with this step ringed");
  const last = frames.length - 1;
  key(view.key, scene.styles, "○ misclassified", scene.note);
  if (last) {
    view.sweep("frame", last, 6);
    view.slider("frame", "Step", { max: last, value: last }, (n) => String(frames[n].step));
  }
  return () => {
    const frame = frames[view.values.frame] ?? frames[last];
    const { step, cost, errors } = frame;
    picture(model, scene, frame);
    chart(curve, costs, frame.mark);
    view.say(`Step ${step}: cost ${fixed(cost, 4)}, with ${errors} of ${total} wrong`);
  };
}
