// One widget on a page: its parts, its labelled controls and their values.
import { element } from "./dom.js";

export class View {
  /** @param {HTMLElement} root @param {Model} model */
  constructor(root, model) {
    this.root = root;
    this.model = model;
    this.pictures = element("div", { class: "nlc-pictures" });
    this.key = element("div", { class: "nlc-key" });
    this.status = element("p", { class: "nlc-status", role: "status" });
    /** @type {HTMLElement} */
    this.controls = element("div", { class: "nlc-controls" });
    root.append(this.pictures, this.key, this.status, this.controls);
    /** @type {Record<string, any>} */
    this.values = {};
    /** How each control shows its value. @type {(() => void)[]} */
    this.shows = [];
    /** What a printed page shows. @type {Record<string, Value>} */
    this.still = {};
    this.draw = () => {};
    this.report = () => {};
    this.pause = () => {};
  }

  /** @param {Record<string, Value>} values */
  set(values = {}) {
    Object.assign(this.values, values);
    this.draw();
    for (const show of this.shows) show();
    this.report();
  }

  /**
   * @param {string} name @param {string} label
   * @param {{min?: number, max: number, step?: number, value: number}} range
   * @param {(value: number) => string} text
   */
  slider(name, label, { min = 0, max, step = 1, value }, text) {
    const input = element("input", { type: "range", name, min, max, step });
    const shown = element("span", { "aria-hidden": true });
    this.values[name] = value;
    this.shows.push(() => {
      input.value = this.values[name];
      shown.textContent = text(input.valueAsNumber);
      input.setAttribute("aria-valuetext", shown.textContent);
    });
    input.addEventListener("input", () => {
      const moved = input.valueAsNumber;
      this.pause();
      this.set({ [name]: moved });
    });
    const caption = element("span", {}, label);
    this.controls.append(element("label", { class: "nlc-slider" }, caption, input, shown));
  }

  /** @param {string} name @param {string} label @param {[string, string][]} options */
  select(name, label, options, parent = this.controls) {
    const choices = options.map(([value, text]) => element("option", { value }, text));
    this.field(label, element("select", { name }, ...choices), parent);
  }

  /** @param {string} label @param {HTMLInputElement | HTMLSelectElement} input */
  field(label, input, parent = this.controls) {
    this.shows.push(() => {
      if (input !== document.activeElement) input.value = this.values[input.name];
    });
    input.addEventListener("change", () => {
      if (input.reportValidity()) this.set({ [input.name]: input.value });
    });
    parent.append(element("label", {}, element("span", {}, label), input));
  }

  /** @param {string} label @param {() => void} action */
  button(label, action, parent = this.controls) {
    const button = element("button", { type: "button" }, label);
    button.addEventListener("click", action);
    parent.append(button);
    return button;
  }

  /**
   * A button that calls `advance` on every frame, until that returns false.
   * @param {(seconds: number) => boolean} advance @param {() => void} begin
   */
  player(advance, begin = () => {}) {
    let request = 0;
    this.pause = () => {
      cancelAnimationFrame(request);
      request = 0;
      button.textContent = "Play";
      this.status.removeAttribute("aria-live");
    };
    const button = this.button("Play", () => {
      if (request) return this.pause();
      begin();
      button.textContent = "Pause";
      this.status.setAttribute("aria-live", "off"); // do not read every frame aloud
      let last = performance.now();
      const tick = () => {
        const now = performance.now();
        if (this.root.isConnected && advance((now - last) / 1000)) {
          request = requestAnimationFrame(tick);
        } else this.pause();
        last = now;
      };
      request = requestAnimationFrame(tick);
    });
    button.classList.add("nlc-play");
  }

  /** A button that runs a slider from 0 to `max`. @param {string} name @param {number} max */
  sweep(name, max, duration = 4) {
    let at = 0;
    this.player(
      (seconds) => {
        at = Math.min(max, at + (max * seconds) / duration);
        this.set({ [name]: Math.round(at) });
        return at < max;
      },
      () => {
        at = this.values[name] < max ? this.values[name] : 0;
      },
    );
  }

  /** @param {string} text */
  say(text) {
    if (this.status.textContent !== text) this.status.textContent = text;
  }
}
