// Playback happens here, from frames that Python sends once.

import { element, setText } from "./dom.js";
import { setIcon } from "./icons.js";
import { nearest, rangeInput } from "./range.js";
import { explain } from "./terms.js";
import { named } from "./words.js";

function iconButton(name, onclick) {
  return setIcon(element("button", { type: "button", onclick }), name);
}

export class Timeline {
  frames = new Map(); // by epoch
  epoch = null; // null at the end of the run, which needs no frame
  playing = false;
  queued = []; // what was asked for before the frames had come

  constructor(showFrame, needFrames) {
    Object.assign(this, { showFrame, needFrames });
    this.toggle = iconButton("play", () => (this.playing ? this.pause() : this.play()));
    this.toggle.className = "lp-play";
    this.range = named(rangeInput((place) => this.seek(() => place)), "timeline");
    this.label = element("span", { className: "lp-epoch", tabIndex: 0 });
    this.node = element(
      "div",
      { className: "lp-timeline" },
      iconButton("restart", () => this.seek(() => 0)),
      iconButton("back", () => this.seek(() => this.place - 1)),
      this.toggle,
      iconButton("forward", () => this.seek(() => this.place + 1)),
      this.range,
      this.label,
    );
  }

  get last() {
    return this.spec.epochs.length - 1;
  }

  get place() {
    return this.epoch === null ? this.last : nearest(this.spec.epochs, this.epoch);
  }

  get frame() {
    return this.frames.get(this.epoch);
  }

  get complete() {
    return this.spec.epochs.every((epoch) => this.frames.has(epoch));
  }

  /**
   * Take in new content, whose frames depend on `subject`. Another run sends the timeline to the end; else it stays.
   * Returns false, and asks for frames, if the content cannot be shown where the timeline stands.
   */
  accept(spec, frames = [], subject) {
    if (!spec || spec.run !== this.spec?.run) {
      this.epoch = null;
      if (!spec) this.queued = [];
      if (!this.queued.length) this.pause();
    }
    const known = new Map(subject === this.subject ? this.frames : []);
    for (const frame of frames) known.set(frame.epoch, frame);
    if (this.epoch !== null && !spec.epochs.every((epoch) => known.has(epoch))) {
      if (this.playing || !known.has(this.epoch)) {
        this.needFrames();
        return false;
      }
    }
    Object.assign(this, { spec, subject, frames: known });
    if (this.epoch !== null && !this.frame) this.epoch = spec.epochs[this.place];
    this.node.hidden = !spec;
    return true;
  }

  /** Once the charts have taken in the same content, do what was waiting for it. */
  resume() {
    if (!this.spec) return;
    this.range.max = this.last;
    explain(this.label, this.spec.meaning);
    if (!this.queued.length) this.showPlace();
    else if (!this.complete) this.needFrames();
    else for (const action of this.queued.splice(0)) action();
  }

  withFrames(action) {
    if (this.complete) return action();
    this.queued.push(action);
    if (this.queued.length === 1) this.needFrames();
  }

  showPlace() {
    const { epochs, unit, total } = this.spec;
    const text = `${unit} ${this.epoch ?? epochs.at(-1)} / ${total}`;
    this.range.value = this.place;
    this.range.setAttribute("aria-valuetext", text);
    setText(this.label, text);
  }

  go(place) {
    const epoch = this.spec.epochs[Math.min(this.last, Math.max(0, place))];
    this.epoch = place >= this.last ? null : epoch;
    this.showPlace();
    this.showFrame(this.frames.get(epoch));
  }

  seek(where) {
    this.pause();
    this.withFrames(() => this.go(where()));
  }

  play() {
    setIcon(this.toggle, "pause");
    const turn = Symbol();
    this.playing = turn;
    this.withFrames(() => {
      if (this.playing !== turn) return this.showPlace();
      const pace = Math.min(500, Math.max(15, 1700 / this.last)); // ms a frame: a short run is shown slowly
      let due = performance.now() + pace - 16;
      const tick = (now) => {
        if (this.playing !== turn || !this.node.isConnected) return;
        if (now >= due) {
          due = Math.max(due + pace, now + pace - 16);
          this.go(this.place + 1);
        }
        if (this.epoch === null) this.pause();
        else requestAnimationFrame(tick);
      };
      if (this.epoch === null) this.go(0);
      requestAnimationFrame(tick);
    });
  }

  pause() {
    this.playing = false;
    setIcon(this.toggle, "play");
  }
}
