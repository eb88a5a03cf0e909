// A slider, with a box for an exact value. It reports input, and shows what Python says.

import { element, setText } from "./dom.js";
import { nearest, rangeInput } from "./range.js";
import { explain } from "./terms.js";

export class Slider {
  constructor({ name }, channel) {
    Object.assign(this, { name, channel });
    this.range = rangeInput((place) => this.choose(this.spec.stops[place]));
    this.range.onpointerdown = () => this.hold();
    this.box = element("input", { type: "number", step: "any" });
    this.box.onchange = () => this.choose(this.allowed(this.box.valueAsNumber));
    this.box.onblur = () => this.follow();
    this.shortcut = element("button", { type: "button" });
    this.shortcut.onclick = () => channel.input({ values: { [name]: this.spec.shortcut.value }, settle: true });
    this.hint = element("small");
    this.label = element("span");
    const head = element("div", {}, this.label, this.shortcut, this.box);
    this.node = element("div", { className: "lp-slider" }, head, this.range, this.hint);
  }

  get typing() {
    return document.activeElement === this.box && this.box.value !== this.written;
  }

  allowed(typed) {
    const { low, high, whole, value, stops } = this.spec;
    if (Number.isNaN(typed)) return value;
    if (typed < low) return stops[0];
    if (typed > high) return stops.at(-1);
    return whole ? Math.round(typed) : typed;
  }

  choose(value) {
    this.showValue(value);
    this.channel.input({ values: { [this.name]: value } });
  }

  hold() {
    this.held = true;
    this.channel.hold(true);
    const done = new AbortController();
    const release = () => {
      done.abort();
      this.held = false;
      this.channel.hold(false);
    };
    for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, release, { signal: done.signal });
  }

  showValue(value) {
    this.box.value = value;
    this.written = this.box.value;
    this.range.setAttribute("aria-valuetext", value);
  }

  /** Show Python's value, unless the visitor's own is newer. */
  follow() {
    if (this.held || this.typing || this.channel.pending(this.name)) return;
    this.range.value = nearest(this.spec.stops, this.spec.value);
    this.showValue(this.spec.value);
  }

  update(spec) {
    this.spec = spec;
    const { stops, limit, shortcut } = spec;
    this.range.max = stops.length - 1;
    setText(this.label, spec.label);
    explain(this.label, spec.help);
    this.range.ariaLabel = spec.label;
    this.box.ariaLabel = spec.exact;
    setText(this.hint, spec.hint ?? spec.help);
    this.shortcut.hidden = !shortcut;
    setText(this.shortcut, shortcut?.label);
    explain(this.shortcut, shortcut?.meaning);
    this.shortcut.setAttribute("aria-pressed", Boolean(shortcut?.on));
    const safe = (limit ?? Infinity) > stops.at(-1) ? 1 : nearest(stops, limit) / (stops.length - 1);
    this.range.style.setProperty("--safe", safe === 1 ? "100%" : `calc(0.5rem + ${safe} * (100% - 1rem))`);
    this.follow();
  }
}
