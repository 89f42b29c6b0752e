// A fit: its regions beside its cost history. The book shows this for a Fit on the last line.
import { chart, key, picture } from "../marks.js";
import { Plot } from "../plot.js";

/**
 * @param {import("../view.js").View} view
 * @param {{scene: Scene, frame: Frame, costs: Chart, verdict: string}} state
 */
export function build(view, { scene, frame, costs, verdict }) {
  const model = new Plot(view.pictures, "The points and the predicted regions");
  const curve = new Plot(view.pictures, "The cost after each step");
  key(view.key, scene.styles, "○ misclassified", scene.note);
  view.say(verdict);
  return () => {
    picture(model, scene, frame);
    chart(curve, costs);
  };
}
