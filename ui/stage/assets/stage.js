// Draws what Python describes, and reports input. It knows no model.
//
// The content may hold: heading, lead, equation, sliders, remark, charts, switches, timeline, frames, readout, status,
// progress, height (else the charts fill the screen), large (which chart is), play (each new value plays the run),
// words, lesson (passed on to its card), the direct line, and the flags `more` and `settled`.

import { Channel } from "./channel.js";
import { Chart } from "./chart.js";
import { element, reconcile, setText } from "./dom.js";
import { readTheme } from "./figure.js";
import { Remark } from "./remark.js";
import { Slider } from "./slider.js";
import { Switch } from "./switch.js";
import { explain, lineUp, Tip } from "./terms.js";
import { Timeline } from "./timeline.js";
import { named, speak } from "./words.js";

const CALM = matchMedia("(prefers-reduced-motion: reduce)");

/** All that frames depend on. While it stays the same, those at hand are good. */
function subjectOf({ charts, sliders = [], equation, readout, timeline }) {
  const marks = charts.map((chart) => [chart.key, chart.run, chart.now]);
  return JSON.stringify([marks, sliders.map((slider) => slider.value), equation, readout, timeline]);
}

export class Stage {
  charts = new Map();
  sliders = new Map();
  painted = 0;
  large = 0;

  constructor(Plotly, parent) {
    this.Plotly = Plotly;
    this.channel = new Channel(() => this.describe(), (data) => this.receive(data));
    this.timeline = new Timeline((frame) => this.showFrame(frame), () => this.channel.request({ frames: true }));
    this.heading = element("h1", { className: "lp-heading" });
    this.lead = element("p", { className: "lp-lead" });
    this.equation = element("span");
    this.remark = new Remark(this.channel);
    this.controls = element("div", { className: "lp-controls" });
    this.grid = element("div", { className: "lp-grid" });
    this.progress = named(element("progress", { max: 1 }), "progress");
    this.status = element("div", { className: "lp-status" });
    this.readout = element("div", { className: "lp-readout" });
    const equation = element("div", { className: "lp-equation" }, this.equation);
    const header = element("header", {}, this.heading, this.lead, equation);
    const footer = element("footer", {}, this.timeline.node, this.progress, this.status, this.readout);
    this.node = element("div", { className: "lp-stage" }, header, this.controls, this.remark.node, this.grid, footer);
    this.tip = new Tip(this.node);
    parent.append(element("div", { className: "lp-room" }, this.node));
    // The style sheet eases colour and font size, so a new theme announces itself here.
    this.node.addEventListener("transitionend", (event) => {
      if (event.target === this.node) this.restyle();
    });
    // Charts below the fold wait until they are scrolled to, and so never compete with a drag.
    this.watcher = new IntersectionObserver((entries) => {
      this.visible = entries.at(-1).isIntersecting;
      if (this.visible) this.paint();
    });
    this.watcher.observe(this.node);
  }

  /** What each message says beside its input. */
  describe() {
    this.node.dataset.settled = false;
    if (!this.node.isConnected) this.channel.close();
    return { have: [...this.charts.values()].map((chart) => chart.key), epoch: this.timeline.epoch };
  }

  receive(data) {
    if (!this.node.isConnected) return;
    const { answered, newest } = this.channel.receive(data);
    this.answered ||= Boolean(answered?.values || answered?.pointer);
    if (newest) this.update(data);
    // The next request leaves first, so that Python works on it while this one is drawn.
    this.channel.follow();
    this.scheduled ??= requestAnimationFrame(() => this.paint());
  }

  update(data) {
    this.data = data;
    if (data.words) speak(data.words, this.node);
    if (!this.theme) this.restyle();
    this.updateControls(data);
    if (data.lesson) dispatchEvent(new CustomEvent("lp-lesson", { detail: data.lesson }));
    // Without the frame that the timeline stands at, the old picture stays until that has come.
    if (!this.timeline.accept(data.timeline, data.frames, data.timeline && subjectOf(data))) return;
    this.updateCharts(data);
    this.showMoment(this.timeline.frame);
    this.timeline.resume();
    if (data.play && data.timeline && data.play !== this.played) {
      this.played = data.play;
      if (!CALM.matches) this.timeline.play();
    }
  }

  updateControls({ heading, lead, remark, sliders = [], status, progress, settled }) {
    this.heading.hidden = !heading;
    setText(this.heading, heading);
    setText(this.lead, lead);
    this.remark.update(remark);
    reconcile(this.sliders, sliders, this.controls, (spec) => new Slider(spec, this.channel));
    setText(this.status, status);
    this.progress.hidden = typeof progress !== "number";
    this.progress.value = progress ?? 0;
    if (heading) document.querySelector(".st-key-details")?.classList.toggle("lp-unsettled", !settled);
  }

  updateCharts({ charts, switches = [], height, large }) {
    this.node.classList.toggle("lp-hero", !height);
    this.grid.dataset.count = charts.length;
    this.grid.style.setProperty("--height", `${height}rem`);
    const create = ({ name }) => new Chart(this.Plotly, name, this.channel, this.theme);
    this.shown = reconcile(this.charts, charts, this.grid, create);
    this.shown.forEach((chart, place) => {
      const own = switches.filter((spec) => spec.chart === place);
      reconcile(chart.switchWidgets, own, chart.caption.switches, () => new Switch(this.channel));
    });
    this.arrange(large === undefined || this.channel.pending("large") ? this.large : large);
    if (this.shown.some((chart) => chart.key !== chart.spec.key)) this.channel.request(); // a still layer went missing
  }

  /** Only the style sheet moves the charts. Each keeps its name, so what is pointed at means what it did. */
  arrange(large) {
    const hero = !this.data.height;
    const count = this.shown.length;
    this.large = large < count ? large : 0;
    // A row of charts has no large place until one is asked for.
    const chosen = hero ? this.large : this.opened;
    this.shown.forEach((chart, place) => {
      const isLarge = place === chosen;
      const back = hero && place === 0 ? undefined : "shrink";
      chart.node.dataset.place = isLarge ? 0 : place || chosen || "";
      chart.node.dataset.map = Boolean(chart.source?.layout.yaxis?.scaleanchor);
      chart.caption.offerSwap(count < 2 ? undefined : isLarge ? back : "enlarge", () => this.swap(place));
    });
  }

  swap(place) {
    if (this.data.height) {
      this.opened = this.opened === place ? undefined : place;
      this.arrange(this.large);
    } else {
      this.arrange(this.large === place ? 0 : place);
      this.channel.input({ values: { large: this.large }, settle: true });
    }
    this.shown[place].node.scrollIntoView({ block: "nearest" });
  }

  /** Every mark, legend and number goes to one frame; without one, to the end of the run. */
  showMoment(frame) {
    this.shown.forEach((chart, place) => chart.seek(frame?.now[place] ?? chart.spec.now, frame?.epoch));
    const { equation = "", readout = [] } = frame ?? this.data;
    setText(this.equation, equation);
    this.equation.style.setProperty("--letters", equation.length);
    while (this.readout.children.length > readout.length) this.readout.lastChild.remove();
    while (this.readout.children.length < readout.length) {
      this.readout.append(element("span", {}, element("span"), " ", element("b")));
    }
    readout.forEach(([label, value, help], place) => {
      const item = this.readout.children[place];
      explain(item, help);
      setText(item.firstChild, label);
      setText(item.lastChild, value);
    });
    lineUp(this.readout);
  }

  showFrame(frame) {
    this.showMoment(frame);
    for (const chart of this.shown) chart.draw();
    this.node.dataset.painted = ++this.painted;
  }

  async paint() {
    this.scheduled = undefined;
    if (!this.visible) return;
    const charts = [...this.charts.values()];
    for (const chart of charts) chart.visible = true;
    const drawn = charts.filter((chart) => chart.draw());
    const counts = drawn.length || this.answered;
    this.answered = false;
    await Promise.all(drawn.map((chart) => chart.drawing));
    if (counts) this.node.dataset.painted = ++this.painted;
    this.node.dataset.settled = this.data.settled && !this.data.more && !this.channel.busy;
  }

  restyle() {
    this.theme = readTheme(this.node);
    document.documentElement.style.setProperty("--lp-paper", this.theme.paper); // only a component is told it
    this.charts.forEach((chart) => chart.restyle(this.theme));
  }

  destroy() {
    this.channel.close();
    this.watcher.disconnect();
    this.tip.destroy();
    this.charts.forEach((chart) => chart.destroy());
  }
}
