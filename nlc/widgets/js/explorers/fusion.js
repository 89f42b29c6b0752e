// Point anywhere, and see every class's score and the winner.
import { element, fixed, floats } from "../dom.js";
import { decide } from "../linear.js";
import { crosshair, key, picture } from "../marks.js";
import { Plot } from "../plot.js";

/** A row per score: its name, a bar from zero, and its value. @param {Style[]} styles */
function scoreBoard(styles) {
  const rows = styles.map(({ label, colour }) => {
    const [bar, value] = [element("i"), element("span")];
    bar.style.background = colour;
    const track = element("span", { class: "nlc-track" }, bar);
    return { bar, value, row: element("div", {}, element("span", {}, label), track, value) };
  });
  return { rows, board: element("div", { class: "nlc-scores" }, ...rows.map(({ row }) => row)) };
}

/**
 * Python computed the scores at every place that the probe can take.
 * @param {import("../view.js").View} view
 * @param {{
 *   values: string[][], fits: {title: string, scene: Scene, frame: Frame, scores: string[]}[]
 * }} state
 */
export function build(view, { values, fits }) {
  const size = values[0].length;
  const unit = 1000 / (size - 1);
  const panels = fits.map(({ title, scene, frame, scores }) => {
    const plot = new Plot(view.pictures, `The regions of ${title}, with the probe`, { title });
    plot.follow(
      (x, y) => view.set({ across: Math.round(x / unit), up: Math.round(y / unit) }),
      true,
    );
    const { rows, board } = scoreBoard(scene.styles.slice(-scores.length));
    plot.box.append(board);
    return { title, scene, frame, plot, rows, scores: scores.map(floats) };
  });
  const { axes, styles, note } = fits[0].scene;
  const ringed = fits.some(({ frame }) => frame.wrong?.length); // the probe is a ring too
  key(view.key, styles, ringed ? "○ misclassified" : "", note);
  for (const [n, texts] of values.entries()) {
    const range = { max: size - 1, value: Math.round((n ? 0.5 : 0.74) * (size - 1)) };
    view.slider(n ? "up" : "across", axes[n].name, range, (place) => texts[place]);
  }

  return () => {
    const { across, up } = view.values;
    const node = values.length > 1 ? up * size + across : across;
    const verdicts = panels.map(({ title, scene, frame, plot, rows, scores }) => {
      picture(plot, scene, frame);
      crosshair(plot, across * unit, values.length > 1 ? up * unit : 500);
      const here = scores.map((row) => row[node]);
      const reach = Math.max(5, ...here.map(Math.abs));
      const winner = decide(here);
      for (const [c, { row, bar, value }] of rows.entries()) {
        const length = (50 * here[c]) / reach;
        bar.style.marginLeft = `${50 + Math.min(0, length)}%`;
        bar.style.width = `${Math.abs(length)}%`;
        value.textContent = fixed(here[c], 2);
        row.classList.toggle("nlc-winner", rows.length > 1 && c === winner);
      }
      if (here.some(Number.isNaN)) return `${title}: the features are not defined here.`;
      return `${title} predicts ${scene.styles[winner].label}.`;
    });
    view.say(verdicts.join(" "));
  };
}
