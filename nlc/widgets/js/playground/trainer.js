// Gradient descent on the softmax cost, step for step as nlc.fit does it from zero weights.
import { COSTS, combine, decide } from "../linear.js";

/** @typedef {{x: number[], label: number, held: boolean}} Point */
/** @typedef {{f: Float64Array[], y: number[]}} Part */

export class Trainer {
  /**
   * @param {Point[][]} parts the training points, and the validation points
   * @param {import("./features.js").Feature[]} chosen
   * @param {{joint: boolean, alpha: number, l2: number}} options
   */
  constructor(parts, chosen, options) {
    this.chosen = chosen;
    this.options = options;
    this.labels = [...new Set(parts[0].map((point) => point.label))].sort();
    this.normalizers = [0, 1].map((n) => {
      const row = parts[0].map((point) => point.x[n]);
      const mean = row.reduce((sum, value) => sum + value, 0) / row.length;
      const variance = row.reduce((sum, value) => sum + (value - mean) ** 2, 0) / row.length;
      if (!row.length) return [5, 3]; // as if the empty sheet were painted all over
      return row.every((value) => value === row[0]) ? [row[0], 1] : [mean, Math.sqrt(variance)];
    });
    /** @type {Part[]} */
    this.parts = parts.map((part) => ({
      f: this.features(part.map((point) => point.x)),
      y: part.map((point) => this.labels.indexOf(point.label)),
    }));
    /** The class that each score speaks for. Two classes share one score. */
    this.owners = this.labels.length === 2 ? [1] : [...this.labels.keys()];
    this.joint = options.joint && this.owners.length > 1;
    this.weights = this.owners.map(() => new Float64Array(chosen.length + 1));
    this.now = this.evaluate(this.parts[0], options.l2);
    this.costs = [this.now.cost];
    this.validationCosts = [this.evaluate(this.parts[1], 0).cost];
    /** The last step at which the cost of any one classifier rose, or 0. */
    this.rose = 0;
  }

  get steps() {
    return this.costs.length - 1;
  }

  /** A row of ones, then a row per feature. @param {number[][]} places */
  features(places, chosen = this.chosen) {
    const z = places.map((x) => this.normalizers.map(([mean, std], n) => (x[n] - mean) / std));
    return [() => 1, ...chosen.map(({ at }) => at)].map((at) => Float64Array.from(z, at));
  }

  /** @param {Float64Array[]} f */
  scores(f) {
    return this.weights.map((w) => combine(f, w));
  }

  /** The winning class at a point, and its probability. @param {number[]} scores */
  best(scores) {
    const all = scores.length === 1 ? [0, scores[0]] : scores;
    const logs = scores.length === 1 || this.joint ? all : all.map((s) => -COSTS.softmax(s));
    const winner = decide(scores);
    return [winner, 1 / logs.reduce((sum, log) => sum + Math.exp(log - logs[winner]), 0)];
  }

  /**
   * The cost, each classifier's own, and the slope with respect to each score.
   * @param {Part} part @param {number} l2
   */
  evaluate(part, l2) {
    const [slopes, joint] = [this.scores(part.f), this.joint];
    const each = Array(joint ? 1 : slopes.length).fill(0);
    for (const [p, y] of part.y.entries()) {
      const scores = slopes.map((row) => row[p]);
      const top = Math.max(...scores);
      const logSum = joint ? top + Math.log(scores.reduce((s, c) => s + Math.exp(c - top), 0)) : 0;
      if (joint) each[0] += (logSum - scores[y]) / part.y.length;
      for (const [k, score] of scores.entries()) {
        const sign = this.owners[k] === y ? 1 : -1;
        if (joint) slopes[k][p] = Math.exp(score - logSum) - Number(sign > 0);
        else slopes[k][p] = -sign / (1 + Math.exp(sign * score));
        if (!joint) each[k] += COSTS.softmax(sign * score) / part.y.length;
      }
    }
    for (const [k, w] of this.weights.entries()) {
      each[joint ? 0 : k] += l2 * w.subarray(1).reduce((sum, weight) => sum + weight ** 2, 0);
    }
    const cost = part.y.length ? each.reduce((sum, own) => sum + own, 0) / each.length : Number.NaN;
    return { cost, each, slopes };
  }

  step() {
    const [{ alpha, l2 }, before] = [this.options, this.now];
    for (const [k, w] of this.weights.entries()) {
      const slope = before.slopes[k];
      for (const [b, row] of this.parts[0].f.entries()) {
        let sum = 0;
        for (let p = 0; p < row.length; p++) sum += row[p] * slope[p];
        w[b] -= alpha * (sum / row.length + (b ? 2 * l2 * w[b] : 0));
      }
    }
    this.now = this.evaluate(this.parts[0], l2);
    this.costs.push(this.now.cost);
    this.validationCosts.push(this.evaluate(this.parts[1], 0).cost);
    if (this.now.each.some((cost, k) => !(cost < before.each[k] + 1e-12))) this.rose = this.steps;
  }

  /** @param {Part} part */
  errors({ f, y }) {
    const scores = this.scores(f);
    return y.filter((label, p) => label !== decide(scores.map((row) => row[p]))).length;
  }
}
