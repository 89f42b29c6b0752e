// The cost over two weights: pick a start, and walk downhill.
import { fixed, floats } from "../dom.js";
import { key, picture, rings } from "../marks.js";
import { Plot } from "../plot.js";

/**
 * Nodes are numbered row by row. `downhill` holds the node that follows each.
 * @param {import("../view.js").View} view
 * @param {{
 *   scene: Scene, axes: Axis[], values: number[][], image: string, costs: string,
 *   downhill: string, ends: Record<number, Frame & {errors: number}>, total: number, share: string
 * }} state
 */
export function build(view, { scene, axes, values, ends, total, ...state }) {
  const [costs, downhill] = [floats(state.costs), floats(state.downhill)];
  const size = values[0].length;
  const map = new Plot(view.pictures, "The cost over two weights, and the path of descent", {
    title: "the cost: dark is low",
  });
  const model = new Plot(view.pictures, "The regions at the end of that descent", {
    title: "where descent ends",
  });
  key(view.key, scene.styles, "○ start", "● end", state.share, scene.note);
  const start = { max: size - 1, value: Math.round(0.55 * size) };
  view.slider("across", `Start ${axes[0].name}`, start, (n) => fixed(values[0][n], 2));
  view.slider("up", `Start ${axes[1].name}`, start, (n) => fixed(values[1][n], 2));
  const unit = 1000 / (size - 1);
  map.follow((x, y) => view.set({ across: Math.round(x / unit), up: Math.round(y / unit) }));

  const image = document.createElement("canvas");
  image.width = image.height = size;
  const colours = Uint8ClampedArray.from(atob(state.image), (c) => c.charCodeAt(0));
  image.getContext("2d")?.putImageData(new ImageData(colours, size), 0, 0);

  return () => {
    const nodes = [view.values.up * size + view.values.across];
    let end = nodes[0];
    while (downhill[end] !== end) {
      end = downhill[end];
      nodes.push(end);
    }
    const walk = nodes.flatMap((n) => [unit * (n % size), unit * Math.floor(n / size)]);
    map.clear();
    map.inside(() => map.image(image));
    map.axes(axes);
    for (const [ink, width] of /** @type {const} */ ([
      ["white", 4.5],
      ["#B00020", 2],
    ])) {
      map.ink = ink;
      map.stroke(map.path([walk]), ink, width);
      rings(map, walk.slice(0, 2), 6, width);
      rings(map, walk.slice(-2), 2, width + 2);
    }
    picture(model, scene, ends[end]);
    const [from, to] = [fixed(costs[nodes[0]]), fixed(costs[end])];
    view.say(
      `The cost ${from === to ? "stays at" : `falls from ${from} to`} ${to}, ` +
        `and descent ends with ${ends[end].errors} of ${total} wrong.`,
    );
  };
}
