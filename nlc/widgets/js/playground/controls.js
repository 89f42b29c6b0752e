// The playground's menus, and its features as tiles to tick.
import { element, fixed, rgb } from "../dom.js";
import { raster, square } from "./pictures.js";
import { CHOICES } from "./settings.js";

/** @typedef {import("../view.js").View} View */

const THUMBNAIL = 25;
const [NEGATIVE, POSITIVE] = ["#0072B2", "#E69F00"].map(rgb);

/** A weight in as few digits as a tile holds. @param {number} w */
function brief(w) {
  const size = Math.abs(w);
  if (size >= 1e4) return w.toExponential(0).replace("+", "").replace("-", "−");
  return fixed(Math.round(100 * w) / 100, size < 10 ? 2 : size < 100 ? 1 : 0);
}

/** @param {View} view @param {string[]} dataSets */
export function addMenus(view, dataSets) {
  const menus = element("div", { class: "nlc-controls nlc-menus" });
  /** @type {[string, string][]} */
  const sets = dataSets.map((set) => [
    set,
    set === "paint" ? "paint your own" : set.replace("_", " "),
  ]);
  view.select("data", "Data", sets, menus);
  view.select("strategy", "Many classes", CHOICES.strategy, menus);
  view.select("alpha", "Step size α", CHOICES.alpha, menus);
  view.select("l2", "Penalty λ", CHOICES.l2, menus);
  const seed = element("input", {
    type: "number",
    name: "seed",
    min: 0,
    max: 999999,
    required: "",
  });
  view.field("Seed of the split", seed, menus);
  view.root.append(menus);
  return menus;
}

/**
 * Add the tiles, and return the function that draws their thumbnails and weights.
 * @param {View} view @param {import("./features.js").Offered[]} features
 */
export function addTiles(view, features) {
  const tiles = features.map(({ id, name }) => {
    const box = element("input", { type: "checkbox", value: id, "aria-label": name });
    const image = element("canvas", { width: THUMBNAIL, height: THUMBNAIL, "aria-hidden": true });
    const weight = element("span", { class: "nlc-weight" });
    const caption = element("span", {}, name);
    return { id, box, image, weight, label: element("label", {}, box, image, caption, weight) };
  });
  const group = element("div", { class: "nlc-tiles" }, ...tiles.map(({ label }) => label));
  group.addEventListener("change", () => {
    const ticked = tiles.filter(({ box }) => box.checked);
    view.set({ features: ticked.map(({ id }) => id).join(".") });
  });
  const legend = element("legend", {}, "Features of the normalized inputs");
  const part = element("fieldset", { class: "nlc-controls nlc-features" }, legend, group);
  const { frequency, angle } = view.values;
  const waves = { min: 0.5, max: 8, step: 0.1, value: frequency, playOn: true };
  const turns = { max: 179, value: angle, playOn: true };
  view.slider("frequency", "Waves' k", waves, String, part);
  view.slider("angle", "Angle of u", turns, (value) => `${value}°`, part);
  view.root.append(part);

  /** @type {unknown} */
  let pictured;
  /** @param {import("./session.js").Session} now */
  return (now) => {
    const { trainer, styles } = now;
    if (pictured !== now) {
      pictured = now;
      const [, ...rows] = trainer.features(square(now.limits, THUMBNAIL), now.offered);
      for (const [b, row] of rows.entries()) {
        const top = Math.max(...row.map(Math.abs));
        raster(tiles[b].image, (n) => [
          row[n] < 0 ? NEGATIVE : POSITIVE,
          Math.abs(row[n] / top) ** 0.6,
        ]);
      }
    }
    const largest = Math.max(
      1,
      ...trainer.weights.flatMap((w) => [...w.subarray(1)].map(Math.abs)),
    );
    for (const { id, box, weight } of tiles) {
      const b = 1 + now.features.findIndex((feature) => feature.id === id);
      box.checked = b > 0;
      const own = b && !now.lack ? trainer.weights.map((w) => w[b]) : [];
      // One score has a number. Several have a bar each, and the formula has their numbers.
      const bars = own.map((w, k) => {
        const [bar, length] = [element("i"), (50 * w) / largest];
        bar.style.background = styles[trainer.labels[trainer.owners[k]]].colour;
        bar.style.marginLeft = `${50 + Math.min(0, length)}%`;
        bar.style.width = `${Math.abs(length)}%`;
        return bar;
      });
      weight.replaceChildren(...(own.length === 1 ? [brief(own[0])] : bars));
    }
  };
}
