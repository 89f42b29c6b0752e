// The playground: it trains in the browser.
import { regionsOf } from "../contour.js";
import { element, fixed } from "../dom.js";
import { chart, crosshair, key, picture, points } from "../marks.js";
import { Plot } from "../plot.js";
import { addBrush } from "./brush.js";
import { addSettings } from "./controls.js";
import { csv, download, formula, python } from "./export.js";
import { painted, painting, queryOf, readSettings, split } from "./settings.js";
import { Trainer } from "./trainer.js";

const GRID = 65;
const MAX_STEPS = 20000;

/**
 * @typedef {{
 *   axes: Axis[], styles: Style[], limits: number[][], points: {x: number[], label: number}[]
 * }} DataSet
 * @typedef {{sets: Record<string, DataSet>, features: import("./export.js").Feature[],
 *   setup: string}} State
 */

/** Everything that follows from the settings. @param {State} state @param {any} settings */
function prepare(state, settings) {
  const set = state.sets[settings.data];
  const given = settings.data === "paint" ? painted(settings.points) : set.points;
  const all = split(given, Number(settings.seed));
  const parts = [false, true].map((held) => all.filter((point) => point.held === held));
  const features = state.features.filter(({ id }) => settings.features.split(".").includes(id));
  const options = {
    joint: settings.strategy === "joint",
    alpha: Number(settings.alpha),
    l2: Number(settings.l2),
  };
  const trainer = new Trainer(
    parts[0],
    features.map(({ powers }) => powers),
    options,
  );
  const nodes = Array.from({ length: GRID * GRID }, (_, n) => [n % GRID, Math.floor(n / GRID)]);
  const places = nodes.map((node) =>
    set.limits.map(([a, b], n) => a + ((b - a) * node[n]) / (GRID - 1)),
  );
  const scenes = parts.map((part) => ({
    ...set,
    points: part.flatMap(({ x }) => set.limits.map(([a, b], n) => (1000 * (x[n] - a)) / (b - a))),
    classes: part.map(({ label }) => label),
    note: "",
  }));
  let lack = features.length ? "" : "Tick at least one feature.";
  if (trainer.labels.length < 2) lack = "Paint points of at least two classes.";
  return { ...set, all, parts, features, trainer, scenes, lack, grid: trainer.features(places) };
}

/** @param {number[]} costs @returns {Chart} */
function costChart(costs) {
  const finite = costs.filter(Number.isFinite);
  const [top, steps] = [1.1 * Math.max(1e-9, ...finite), Math.max(10, costs.length - 1)];
  const stride = Math.ceil(steps / 400) | 1; // odd, so that a zigzag stays in view
  const line = finite.flatMap((cost, k) =>
    k % stride ? [] : [(1000 * k) / steps, (1000 * cost) / top],
  );
  /** @param {string} name @param {string} end @returns {Axis} */
  const axis = (name, end) => ({
    name,
    ticks: [
      [0, "0"],
      [1000, end],
    ],
  });
  return {
    axes: [axis("step", String(steps)), axis("cost", fixed(top, top < 10 ? 2 : 0))],
    lines: [line],
  };
}

/** @param {import("../view.js").View} view @param {State} state */
export function build(view, state) {
  const names = Object.keys(state.sets);
  const ids = state.features.map(({ id }) => id);
  // A page keeps the set-up in its address. A notebook's address is not ours to change.
  const inPage = view.model.isStatic && !view.root.closest(".jp-OutputArea, #output-area");
  const linked = (inPage && location.search) || state.setup;
  const { settings, ignored } = readSettings(linked, names, ids);
  if (!inPage) settings.points ||= readSettings(painting(), names, ids).settings.points;
  Object.assign(view.values, settings);
  let query = queryOf(settings);
  let now = prepare(state, settings);

  const model = new Plot(view.pictures, "The points and the predicted regions");
  const curve = new Plot(view.pictures, "The cost after each step");
  addSettings(view, names, state.features);
  const stopped = () =>
    now.lack || !Number.isFinite(now.trainer.now.cost) || now.trainer.costs.length > MAX_STEPS;
  /** @param {number} count */
  const advance = (count) => {
    for (let k = 0; k < count && !stopped(); k++) now.trainer.step();
    view.set();
    return !stopped();
  };
  view.player(() => advance(Math.min(10, 1 + now.trainer.costs.length / 40)));
  for (const [label, count] of Object.entries({ Step: 1, "100 steps": 100 })) {
    view.button(label, () => {
      view.pause();
      advance(count);
    });
  }
  view.button("Reset", () => {
    view.pause();
    now = prepare(state, view.values);
    view.set();
  });
  const cursor = addBrush(view, model, state.sets.paint.styles);

  const [equations, code] = [element("pre", { class: "nlc-formula" }), element("pre")];
  const files = element("div", { class: "nlc-controls" });
  view.button("Save the points", () => download("playground.csv", csv(now.all, now.styles)), files);
  view.button("Save the code", () => download("playground.py", code.textContent ?? ""), files);
  const summary = element("summary", {}, "Repeat this fit in Python");
  const again = element("pre");
  view.root.append(equations, element("details", {}, summary, files, code));
  if (!inPage) {
    view.root.append(element("details", {}, element("summary", {}, "Keep this set-up"), again));
  }
  if (ignored.length) {
    const text = `This link's setting of ${ignored.join(" and ")} is not known, and was left out.`;
    view.root.prepend(element("p", { role: "alert" }, text));
  }

  return () => {
    if (query !== queryOf(view.values)) {
      query = queryOf(view.values);
      now = prepare(state, view.values);
      if (inPage) history.replaceState(null, "", query);
      else painting(`points=${view.values.points}`);
    }
    again.textContent = inPage ? "" : `nlc.widgets.playground("${query.slice(1)}")`;
    const { trainer, styles, scenes, parts, features, lack } = now;
    const steps = trainer.costs.length - 1;
    const found = lack || !steps ? [] : regionsOf(trainer.scores(now.grid), GRID);
    const regions = styles.map((_, label) => found[trainer.labels.indexOf(label)] ?? []);
    picture(model, scenes[0], { regions });
    points(model, scenes[1], { hollow: true });
    if (model.canvas.matches(":focus-visible")) crosshair(model, cursor[0], cursor[1]);
    chart(curve, costChart(lack ? [] : trainer.costs));
    key(view.key, styles, "hollow: validation points");
    equations.textContent = lack ? "" : formula(trainer, features, styles);
    code.textContent = lack || python(trainer, features);
    const [training, validation] = parts.map((part) => `${trainer.errors(part)} of ${part.length}`);
    const { cost } = trainer.now;
    view.status.dataset.cost = String(cost);
    view.say(
      lack ||
        `Step ${steps}: cost ${fixed(cost, 4)}. Wrong: ${training} training points, ${validation} validation points.` +
          (cost <= trainer.costs[0] ? "" : " The cost has risen: lower the step size.") +
          (steps === MAX_STEPS ? " That is the last step." : ""),
    );
  };
}
