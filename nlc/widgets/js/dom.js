// Elements and numbers as text. Text is only ever added as text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, Value>} attributes
 * @param {...(Node | string)} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  // On Back, a browser would put a control where it was, and not tell the picture.
  if (tag === "input" || tag === "select") made.setAttribute("autocomplete", "off");
  made.append(...children);
  return made;
}

/** @param {number} value */
export function fixed(value, digits = 3) {
  const size = Math.abs(value);
  const plain = size === 0 || (size < 1e5 && size >= 10 ** -digits);
  return (plain ? value.toFixed(digits) : value.toExponential(1)).replaceAll("-", "−");
}

/** Little-endian 32-bit floats, from base64. @param {string} text */
export function floats(text) {
  return new Float32Array(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

/** Red, green and blue. @param {string} colour such as #0072B2 */
export function rgb(colour) {
  return [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
}
