// Sliders, switches and the timeline. They report input, and show what Python says.

import { element, setText } from "./dom.js";

function nearest(stops, value) {
  return stops.reduce(
    (best, stop, place) => (Math.abs(stop - value) < Math.abs(stops[best] - value) ? place : best),
    0,
  );
}

export class Slider {
  constructor({ name, label }, channel) {
    this.channel = channel;
    const report = (value, settle) => channel.input({ values: { [name]: value }, settle });
    this.range = element("input", { type: "range", min: 0, step: 1, "aria-label": label });
    this.box = element("input", { type: "number", step: "any", "aria-label": `${label}, exact value` });
    this.shortcut = element("button", { type: "button", onclick: () => report(this.spec.shortcut.value, true) });
    this.hint = element("small");
    this.range.oninput = () => {
      this.showValue(this.spec.stops[this.range.value]);
      report(this.spec.stops[this.range.value], false);
    };
    this.range.onpointerdown = () => {
      channel.hold(this.held = true);
      const done = new AbortController();
      for (const type of ["pointerup", "pointercancel", "blur"]) {
        addEventListener(type, () => (done.abort(), channel.hold(this.held = false)), { signal: done.signal });
      }
    };
    this.box.oninput = () => (this.typing = true);
    this.box.onchange = () => {
      const { low, high, whole, value } = this.spec;
      const typed = this.box.valueAsNumber;
      const [least, most] = [this.spec.stops[0], this.spec.stops.at(-1)];
      const fitted = typed < low
        ? least
        : typed > high
        ? most
        : isNaN(typed)
        ? value
        : whole
        ? Math.round(typed)
        : typed;
      this.typing = false;
      this.showValue(fitted);
      report(fitted, false);
    };
    const head = element("div", {}, element("span", {}, label), this.shortcut, this.box);
    this.node = element("div", { className: "lp-slider" }, head, this.range, this.hint);
  }

  showValue(value) {
    this.box.value = value;
    this.range.setAttribute("aria-valuetext", value);
  }

  update(spec) {
    this.spec = spec;
    const { stops, value, limit, shortcut } = spec;
    this.range.max = stops.length - 1;
    this.node.title = spec.help;
    setText(this.hint, spec.hint ?? spec.help);
    this.shortcut.hidden = !shortcut;
    setText(this.shortcut, shortcut?.label);
    this.shortcut.setAttribute("aria-pressed", Boolean(shortcut?.on));
    const safe = (limit ?? Infinity) > stops.at(-1) ? 1 : nearest(stops, limit) / (stops.length - 1);
    this.range.style.setProperty("--safe", safe === 1 ? "100%" : `calc(0.5rem + ${safe} * (100% - 1rem))`);
    if (this.held || this.typing || this.channel.pending(spec.name)) return;
    this.range.value = nearest(stops, value);
    this.showValue(value);
  }
}

export class Switch {
  constructor(channel) {
    this.channel = channel;
    this.node = element("span", { className: "lp-switch", role: "group" });
  }

  update({ name, options }) {
    while (this.node.children.length > options.length) this.node.lastChild.remove();
    options.forEach(({ label, value, on }, place) => {
      const button = this.node.children[place] ?? this.node.appendChild(element("button", { type: "button" }));
      setText(button, label);
      button.setAttribute("aria-pressed", on);
      button.onclick = () => this.channel.input({ values: { [name]: value }, settle: true });
    });
  }
}

const ICONS = {
  Restart: "M3 3h2v10H3zM13 3v10L6 8z",
  "Step back": "M11 3v10L4 8z",
  Play: "M4 2v12l10-6z",
  Pause: "M4 3h3v10H4zM9 3h3v10H9z",
  "Step forward": "M3 3v10l7-5zM11 3h2v10h-2z",
};

function setIcon(button, name) {
  if (button.title === name) return button;
  button.title = button.ariaLabel = name;
  button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
  return button;
}

/** Playback happens here, from frames that Python sends once. */
export class Timeline {
  constructor(showFrame, needFrames) {
    Object.assign(this, { showFrame, needFrames, frames: null, place: null, playing: false });
    const button = (name, onclick) => setIcon(element("button", { type: "button", onclick }), name);
    this.toggle = button("Play", () => (this.playing ? this.pause() : this.play()));
    this.toggle.className = "lp-play";
    this.range = element("input", { type: "range", min: 0, step: 1, "aria-label": "Timeline" });
    this.range.oninput = () => this.seek(() => Number(this.range.value));
    this.label = element("span", { className: "lp-epoch" });
    const step = (by) => () => this.seek(() => (this.place ?? this.last) + by);
    const buttons = [button("Restart", () => this.seek(() => 0)), button("Step back", step(-1)), this.toggle];
    this.node = element(
      "div",
      { className: "lp-timeline" },
      ...buttons,
      button("Step forward", step(1)),
      this.range,
      this.label,
    );
  }

  get last() {
    return this.spec.epochs.length - 1;
  }

  /** `changed` says that the run is another, so the frames are of no more use. */
  update(spec, frames, changed) {
    this.node.hidden = !spec;
    this.spec = spec;
    if (changed) {
      this.frames = this.place = null;
      if (!this.queued?.length) this.pause();
    }
    if (!spec) return;
    this.range.max = this.last;
    this.frames = frames ?? this.frames;
    if (!this.queued?.length) this.showPlace();
    else if (this.frames) { for (const action of this.queued.splice(0)) action(); }
    else this.needFrames();
  }

  withFrames(action) {
    if (this.frames) return action();
    if ((this.queued ??= []).push(action) === 1) this.needFrames();
  }

  showPlace() {
    const { epochs, unit, total } = this.spec;
    this.range.value = this.place ?? this.last;
    const text = `${unit} ${epochs[this.place ?? this.last]} / ${total}`;
    this.range.setAttribute("aria-valuetext", text);
    setText(this.label, text);
  }

  go(place) {
    this.place = Math.min(this.last, Math.max(0, place));
    this.showPlace();
    this.showFrame(this.frames[this.place]);
  }

  seek(where) {
    this.pause();
    this.withFrames(() => this.go(where()));
  }

  play() {
    setIcon(this.toggle, "Pause");
    const turn = (this.playing = {});
    this.withFrames(() => {
      const pace = Math.min(500, Math.max(15, 2200 / this.last)); // ms a frame: a short run is shown slowly
      let [place, due] = [this.place === null || this.place === this.last ? 0 : this.place, 0];
      const tick = (now) => {
        if (this.playing !== turn || !this.node.isConnected) return;
        if (now >= due) {
          due = Math.max(due + pace, now + pace - 16);
          this.go(place++);
        }
        if (place > this.last) this.pause();
        else requestAnimationFrame(tick);
      };
      requestAnimationFrame(tick);
    });
  }

  pause() {
    this.playing = false;
    setIcon(this.toggle, "Play");
  }
}
