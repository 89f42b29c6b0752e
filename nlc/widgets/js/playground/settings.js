// The playground's settings, kept in the page's address so that a link restores them.
// Instructors keep such links: a name or a value may be added here, but never changed.

export const MAX_POINTS = 400;

/** Each menu's values and their texts. @type {Record<string, [string, string][]>} */
export const CHOICES = {
  strategy: [
    ["joint", "joint"],
    ["ova", "One-versus-All"],
  ],
  alpha: ["0.01", "0.03", "0.1", "0.3", "1", "3", "10"].map((value) => [value, value]),
  l2: ["0", "0.0001", "0.001", "0.01", "0.1"].map((value) => [value, value]),
};

const DEFAULTS = {
  data: "rings",
  features: "10.01", // the features' ids: for a monomial, the exponents of x₁ and x₂
  strategy: "joint",
  alpha: "1",
  l2: "0",
  seed: "0",
  points: "", // five characters for each painted point: see paint()
  frequency: "3", // of the waves
  angle: "45",
};

/**
 * The settings in a query string, and the names of those that could not be used.
 * @param {string} query @param {string[]} dataSets @param {string[]} features
 */
export function readSettings(query, dataSets, features) {
  /** @param {string} name @param {string} value */
  const valid = (name, value) => {
    if (name === "data") return dataSets.includes(value);
    if (name === "features") return !value || value.split(".").every((f) => features.includes(f));
    if (name === "seed") return /^\d{1,6}$/.test(value);
    if (name === "frequency") return /^\d(\.\d)?$/.test(value) && +value >= 0.5 && +value <= 8;
    if (name === "angle") return /^(0|[1-9]\d{0,2})$/.test(value) && +value < 180;
    if (name === "points")
      return RegExp(`^([0-4]([0-9a-r][0-9a-z]){2}){0,${MAX_POINTS}}$`).test(value);
    return CHOICES[name].some(([choice]) => choice === value);
  };
  const given = [...new URLSearchParams(query)].filter(([name]) => Object.hasOwn(DEFAULTS, name));
  return {
    settings: { ...DEFAULTS, ...Object.fromEntries(given.filter((pair) => valid(...pair))) },
    ignored: given.filter((pair) => !valid(...pair)).map(([name]) => name),
  };
}

/** @param {Record<string, string>} settings */
export function queryOf(settings) {
  const rare = ["points", "frequency", "angle"];
  const names = Object.entries(DEFAULTS).flatMap(([name, usual]) =>
    rare.includes(name) && String(settings[name]) === usual ? [] : [name],
  );
  return `?${new URLSearchParams(names.map((name) => [name, settings[name]]))}`;
}

const PAUSE = 400; // ms. Safari allows 100 changes of the address in 30 s.
let [wanted, resting] = ["", false];

/** At once, or after a pause if the address has just changed. @param {string} query */
export function showInAddress(query) {
  wanted = query;
  if (resting || location.search === query) return;
  history.replaceState(null, "", query);
  resting = true;
  setTimeout(() => {
    resting = false;
    showInAddress(wanted);
  }, PAUSE);
}

/** A painted point as text: its class, then its place in base 36. @param {number[]} place */
export function paint(place, label = 0) {
  return label + place.map((value) => Math.round(value).toString(36).padStart(2, "0")).join("");
}

/** Painted points run from 0 to 10 along each input. @param {string} text */
export function painted(text) {
  return (text.match(/.{5}/g) ?? []).map((code) => ({
    x: [code.slice(1, 3), code.slice(3)].map((digits) => Number.parseInt(digits, 36) / 100),
    label: Number(code[0]),
  }));
}

/**
 * Hold out three in ten of each class, as the seed decides.
 * @param {{x: number[], label: number}[]} points @param {number} seed
 */
export function split(points, seed) {
  let state = 1 + seed * 2011;
  const draws = [...Array(3), ...points].map(() => {
    state = (state * 48271) % 2147483647; // the Park–Miller generator; its first draws are poor
    return state;
  });
  return points.map((point, p) => {
    const rivals = draws.slice(3).filter((_, q) => points[q].label === point.label);
    const rank = rivals.filter((draw) => draw < draws[p + 3]).length;
    return { ...point, held: rank < Math.floor(0.3 * rivals.length) };
  });
}

/** The last painting made in a notebook, which the browser keeps. @param {string} [query] */
export function painting(query) {
  try {
    if (query) localStorage.setItem("nlc-painting", query);
    return localStorage.getItem("nlc-painting") ?? "";
  } catch {
    return ""; // storage is switched off
  }
}
