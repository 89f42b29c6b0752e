// Everything that follows from the playground's settings.
import { defined } from "./features.js";
import { square } from "./pictures.js";
import { painted, split } from "./settings.js";
import { Trainer } from "./trainer.js";

/**
 * @typedef {{
 *   axes: Axis[], styles: Style[], limits: number[][], points: {x: number[], label: number}[]
 * }} DataSet
 * @typedef {{sets: Record<string, DataSet>, features: import("./features.js").Offered[],
 *   setup: string}} State
 * @typedef {ReturnType<typeof prepare>} Session
 */

/** @param {State} state @param {Record<string, string>} given */
export function prepare(state, given) {
  const settings = { ...given };
  const set = state.sets[settings.data];
  const points = settings.data === "paint" ? painted(settings.points) : set.points;
  const all = split(points, Number(settings.seed));
  const parts = [false, true].map((held) => all.filter((point) => point.held === held));
  const offered = state.features.map((feature) => defined(feature, settings));
  const features = offered.filter(({ id }) => settings.features.split(".").includes(id));
  const trainer = new Trainer(parts, features, {
    joint: settings.strategy === "joint",
    alpha: Number(settings.alpha),
    l2: Number(settings.l2),
  });
  const scenes = parts.map((part) => ({
    ...set,
    points: part.flatMap(({ x }) => set.limits.map(([a, b], n) => (1000 * (x[n] - a)) / (b - a))),
    classes: part.map(({ label }) => label),
    note: "",
  }));
  let lack = features.length ? "" : "Tick at least one feature.";
  if (trainer.labels.length < 2) lack = "Paint points of at least two classes.";
  const grid = trainer.features(square(set.limits));
  return { ...set, settings, all, offered, features, trainer, scenes, lack, grid };
}
