// Each kind of feature, as a function here and as a line of Python. x holds the normalized inputs.

/**
 * @typedef {{id: string, name: string, powers?: number[], wave?: "sin" | "cos", along?: number,
 *   centre?: number[]}} Offered a wave runs along one input, or else along the chosen angle
 * @typedef {Offered & {at: (x: number[]) => number, code: string}} Feature
 */

/** @param {Offered} feature @param {Record<string, string>} settings @returns {Feature} */
export function defined(feature, { frequency, angle }) {
  const { powers, wave, along, centre = [] } = feature;
  if (powers) {
    const factors = powers.flatMap((p, n) => (p ? [`x${n + 1}${p > 1 ? `**${p}` : ""}`] : []));
    const at = (/** @type {number[]} */ x) => x[0] ** powers[0] * x[1] ** powers[1];
    return { ...feature, at, code: factors.join(" * ") };
  }
  if (wave) {
    const turn = (Number(angle) * Math.PI) / 180;
    const [c, s] = along === undefined ? [Math.cos(turn), Math.sin(turn)] : [1 - along, along];
    const at = (/** @type {number[]} */ x) => Math[wave](Number(frequency) * (c * x[0] + s * x[1]));
    const input = along === undefined ? "u" : `x${along + 1}`;
    return { ...feature, at, code: `np.${wave}(${frequency} * ${input})` };
  }
  const squares = centre.map((c, n) => `(x${n + 1} ${c < 0 ? "+" : "-"} ${Math.abs(c)})**2`);
  return {
    ...feature,
    at: (x) => Math.exp(-((x[0] - centre[0]) ** 2 + (x[1] - centre[1]) ** 2)),
    code: `np.exp(-(${squares.join(" + ")}))`,
  };
}
