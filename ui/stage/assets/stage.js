// Draws what Python describes, and reports input. It knows no model.
//
// The content may hold: heading, equation, sliders, charts, switches, timeline, frames, readout, status,
// progress, height (else the charts fill the screen), play, the direct line, and the flags `more` and `settled`.

import { Channel } from "./channel.js";
import { Chart } from "./chart.js";
import { Slider, Switch, Timeline } from "./controls.js";
import { element, reconcile, setText } from "./dom.js";
import { readTheme } from "./figure.js";

const stages = new Map();
let loading;

function load(tag, properties) {
  return new Promise((onload, onerror) => document.head.append(element(tag, { ...properties, onload, onerror })));
}

export async function show({ parentElement, data, setStateValue }) {
  loading ??= Promise.all([
    load("script", { src: `${data.plotly}plotly.min.js` }).then(() => window.Plotly),
    load("link", { rel: "stylesheet", href: `${data.assets}stage.css` }),
  ]);
  const [Plotly] = await loading;
  for (const [parent, stage] of stages) {
    if (stage.node.isConnected) continue;
    stage.destroy();
    stages.delete(parent);
  }
  if (!parentElement.isConnected) return;
  if (!stages.has(parentElement)) stages.set(parentElement, new Stage(Plotly, parentElement));
  const stage = stages.get(parentElement);
  stage.channel.post = setStateValue;
  stage.receive(JSON.parse(data.content));
}

class Stage {
  constructor(Plotly, parent) {
    Object.assign(this, { Plotly, charts: new Map(), sliders: new Map(), painted: 0 });
    const describe = () => {
      this.node.dataset.settled = false;
      if (!this.node.isConnected) this.channel.close();
      return { have: [...this.charts.values()].map((chart) => chart.key) };
    };
    this.channel = new Channel(describe, (data) => this.node.isConnected && this.receive(data));
    this.timeline = new Timeline((frame) => this.showFrame(frame), () => this.channel.request({ frames: true }));
    const part = (name, tag = "div") => (this[name] = element(tag, { className: `lp-${name}` }));
    this.progress = element("progress", { max: 1, "aria-label": "Progress" });
    this.node = element(
      "div",
      { className: "lp-stage" },
      element("header", {}, part("heading", "h1"), part("equation")),
      part("controls"),
      part("grid"),
      element("footer", {}, this.timeline.node, this.progress, part("status"), part("readout")),
    );
    parent.append(this.node);
    // The style sheet eases colour and font size, so a new theme announces itself here.
    this.node.addEventListener("transitionend", (event) => event.target === this.node && this.restyle());
    // Charts below the fold wait until they are scrolled to, and so never compete with a drag.
    this.watcher = new IntersectionObserver((entries) => {
      this.visible = entries.at(-1).isIntersecting;
      if (this.visible) this.paint();
    });
    this.watcher.observe(this.node);
  }

  receive(data) {
    const { answered, newest } = this.channel.receive(data);
    this.answered ||= Boolean(answered?.values || answered?.pointer);
    if (newest) this.update(data);
    // The next request leaves first, so that Python works on it while this one is drawn.
    this.channel.follow();
    this.scheduled ??= requestAnimationFrame(() => this.paint());
  }

  update(data) {
    this.data = data;
    this.theme ??= readTheme(this.node);
    this.node.classList.toggle("lp-hero", !data.height);
    this.grid.dataset.count = data.charts.length;
    this.grid.style.setProperty("--height", `${data.height}rem`);
    this.heading.hidden = !data.heading;
    setText(this.heading, data.heading);

    const sliders = data.sliders ?? [];
    reconcile(this.sliders, sliders, this.controls, (spec) => new Slider(spec, this.channel)).forEach((slider, place) =>
      slider.update(sliders[place])
    );
    const charts = reconcile(
      this.charts,
      data.charts,
      this.grid,
      ({ name }) => new Chart(this.Plotly, name, this.channel),
    );
    let changed = false;
    charts.forEach((chart, place) => {
      changed = chart.update(data.charts[place], this.theme) || changed;
      const own = (data.switches ?? []).filter((spec) => spec.chart === place);
      reconcile(chart.switchWidgets, own, chart.switches, () => new Switch(this.channel)).forEach((widget, k) =>
        widget.update(own[k])
      );
    });
    if (changed && this.timeline.place !== null) charts.forEach((chart) => chart.seek());
    if (charts.some((chart) => chart.key !== chart.spec.key)) this.channel.request(); // a still layer went missing

    this.timeline.update(data.timeline, data.frames, changed);
    if (this.timeline.place === null) this.showText(data);
    setText(this.status, data.status);
    this.progress.hidden = typeof data.progress !== "number";
    this.progress.value = data.progress ?? 0;
    if (data.heading) document.querySelector(".st-key-details")?.classList.toggle("lp-unsettled", !data.settled);
    if (data.play && data.timeline && !this.played) this.timeline.play(this.played = true);
  }

  showText({ equation, readout = [] }) {
    setText(this.equation, equation);
    this.equation.title = equation ?? "";
    while (this.readout.children.length > readout.length) this.readout.lastChild.remove();
    readout.forEach(([label, value, help], place) => {
      const item = this.readout.children[place] ??
        this.readout.appendChild(element("span", {}, element("span"), " ", element("b")));
      item.title = help ?? "";
      setText(item.firstChild, label);
      setText(item.lastChild, value);
    });
  }

  showFrame(frame) {
    [...this.charts.values()].forEach((chart, place) => (chart.seek(frame.now[place], frame.epoch), chart.draw()));
    this.showText(frame);
    this.node.dataset.painted = ++this.painted;
  }

  async paint() {
    this.scheduled = undefined;
    if (!this.visible) return;
    const charts = [...this.charts.values()];
    const drawn = charts.filter((chart) => ((chart.visible = true), chart.draw()));
    const counts = drawn.length || this.answered;
    this.answered = false;
    await Promise.all(drawn.map((chart) => chart.drawing));
    if (counts) this.node.dataset.painted = ++this.painted;
    this.node.dataset.settled = this.data.settled && !this.data.more && !this.channel.busy;
  }

  restyle() {
    this.theme = readTheme(this.node);
    this.charts.forEach((chart) => chart.restyle(this.theme));
  }

  destroy() {
    this.channel.close();
    this.watcher.disconnect();
    this.charts.forEach((chart) => chart.destroy());
  }
}
