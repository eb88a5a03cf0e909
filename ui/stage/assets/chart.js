// One chart is two Plotly layers on the same axes. The still one takes hover and zoom; only the moving one
// is redrawn during a drag or playback.

import { element, setText } from "./dom.js";
import { revealed, stillLayout, themed } from "./figure.js";
import { Layer } from "./layer.js";

const GLYPHS = {
  circle: "●",
  square: "■",
  diamond: "◆",
  "triangle-up": "▲",
  "triangle-down": "▼",
  star: "★",
  cross: "✚",
  x: "✖",
};
const OPEN_GLYPHS = { "circle-open": "○", "square-open": "□" };
const STILL = { displayModeBar: false, showTips: false, doubleClick: "reset" };
const TOUCH = matchMedia("(pointer: coarse)").matches; // there, a drag must scroll the page

export class Chart {
  constructor(Plotly, name, channel) {
    Object.assign(this, { Plotly, name, channel, visible: false });
    this.still = element("div", { className: "lp-still" });
    this.moving = new Layer(Plotly, "lp-moving");
    this.sheet = element("div", { className: "lp-sheet" });
    this.plot = element("div", { className: "lp-plot", role: "img" }, this.still, this.moving.node, this.sheet);
    this.title = element("strong");
    this.switches = element("span", { className: "lp-switches" });
    this.switchWidgets = new Map();
    this.legend = element("div", { className: "lp-legend" });
    const save = element("button", { type: "button", className: "lp-save", onclick: () => this.save() }, "PNG");
    save.title = save.ariaLabel = "Save this chart as an image";
    const caption = element("figcaption", {}, this.title, this.switches, save);
    this.node = element("figure", { className: "lp-chart" }, caption, this.legend, this.plot);
    this.watchPointer();
    this.still.onpointerenter = () => this.lendHover();
    this.resizes = new ResizeObserver(([{ contentRect: box }]) => {
      this.size = { width: Math.floor(box.width), height: Math.floor(box.height) };
      if (this.drawnSize?.width !== this.size.width || this.drawnSize?.height !== this.size.height) this.redraw();
    });
    this.resizes.observe(this.plot);
  }

  /** Take in a description from Python. Returns whether the run's own marks have changed. */
  update(spec, theme) {
    const marks = JSON.stringify([spec.run, spec.now]);
    const changed = marks !== this.marks;
    if (spec.layout && spec.key !== this.key) [this.key, this.source, this.stale] = [spec.key, spec, true];
    Object.assign(this, { spec, marks, theme });
    setText(this.title, spec.title);
    this.title.parentElement.hidden = !spec.title;
    this.plot.ariaLabel = spec.title;
    this.node.dataset.under = spec.under;
    this.sheet.hidden = spec.pointer !== "drag";
    if (changed) {
      this.run = themed(spec.run, theme);
      this.seek();
    }
    this.showLegend();
    return changed;
  }

  restyle(theme) {
    this.marks = null;
    this.update(this.spec, theme);
    this.redraw();
  }

  /** Stand at an epoch; without one, at the end of the run. */
  seek(now = this.spec.now, epoch) {
    Object.assign(this, { now: themed(now, this.theme), epoch, moved: true });
  }

  redraw() {
    this.stale = true;
    this.draw();
  }

  /** Draw what has changed. Returns whether anything had. */
  draw() {
    if (!this.visible || !this.source || !(this.stale || this.moved)) return false;
    if (this.stale) this.drawStill();
    else this.drawMoving();
    return true;
  }

  drawStill() {
    const size = { width: this.plot.clientWidth, height: this.plot.clientHeight };
    if (size.width < 20 || size.height < 20) return;
    const layout = { ...stillLayout(this.source.layout, this.theme), ...size };
    if (TOUCH && !layout.scene) layout.dragmode = false;
    [this.stale, this.drawnSize] = [false, size];
    const first = !this.still.on;
    this.drawing = this.Plotly.react(this.still, themed(this.source.still, this.theme), layout, STILL).then(() =>
      this.follow()
    );
    if (first) this.still.on("plotly_relayout", () => this.follow());
  }

  /** Put the moving layer on the still layer's axes. */
  follow() {
    const full = this.still._fullLayout;
    if (!full?.xaxis) return;
    const { l, r, t, b } = full._size;
    const axis = ({ range, type }) => ({ range: [...range], type, visible: false, fixedrange: true });
    const clear = { paper_bgcolor: "#0000", plot_bgcolor: "#0000", showlegend: false, font: this.still.layout.font };
    const margin = { l, r, t, b, autoexpand: false };
    this.axes = { ...clear, ...this.drawnSize, margin, xaxis: axis(full.xaxis), yaxis: axis(full.yaxis) };
    this.drawMoving();
  }

  traces() {
    return [...this.run.map((trace) => revealed(trace, this.epoch)), ...this.now];
  }

  drawMoving() {
    this.moved = false;
    if (!this.axes) return;
    // Curves by epoch are drawn whole and uncovered bit by bit, which costs Plotly nothing.
    const covered = this.spec.timed && this.epoch !== undefined;
    const { xaxis, _size: area } = this.still._fullLayout;
    this.moving.node.style.clipPath = covered
      ? `inset(0 calc(100% - ${area.l + xaxis.d2p(this.epoch) + 1}px) 0 0)`
      : "";
    this.moving.draw(covered ? this.run : this.traces(), this.axes);
  }

  /** Give the still layer unseen copies of the moving marks, so that those can be hovered too. */
  lendHover() {
    const hoverable = this.traces().filter((trace) => trace.hovertemplate);
    if (!hoverable.length || !this.still.data || this.stale) return;
    const copies = hoverable.map((trace) => ({ ...trace, name: "", opacity: 0 }));
    this.Plotly.react(this.still, [...themed(this.source.still, this.theme), ...copies], this.still.layout, STILL);
  }

  showLegend() {
    const named = [...(this.source?.still ?? []), ...this.spec.now, ...this.spec.run].filter((trace) => trace.name);
    const entries = named.map(({ name, mode, marker, line, fillcolor }) => {
      const glyph = mode === "markers" || !mode ? (OPEN_GLYPHS[marker?.symbol] ?? GLYPHS[marker?.symbol] ?? "■") : "";
      const colour = mode === "none" ? fillcolor : glyph ? marker?.color : line.color;
      return { name, glyph: mode === "none" ? "■" : glyph, colour: colour === "INK" ? "" : colour, dash: line?.dash };
    });
    const summary = JSON.stringify(entries);
    if (summary === this.legendSummary) return;
    this.legendSummary = summary;
    const items = entries.map(({ name, glyph, colour, dash }) => {
      const mark = element(
        "i",
        { className: glyph ? "" : `lp-line lp-${dash ?? "solid"}`, "aria-hidden": true },
        glyph,
      );
      mark.style.color = colour;
      return element("span", { title: name }, mark, name);
    });
    this.legend.replaceChildren(...items);
  }

  /** Report where the pointer is, in the data's units. What it means there is for Python to say. */
  watchPointer() {
    const report = (event, phase) => {
      const { xaxis, yaxis, _size: area } = this.still._fullLayout;
      const box = this.plot.getBoundingClientRect();
      const [across, down] = [event.clientX - box.left - area.l, event.clientY - box.top - area.t];
      const [u, v] = [Math.min(area.w, Math.max(0, across)), Math.min(area.h, Math.max(0, down))];
      if ((u !== across || v !== down) && (phase === "down" || phase === "click")) return;
      const pixel = [xaxis.p2d(1) - xaxis.p2d(0), yaxis.p2d(0) - yaxis.p2d(1)];
      const pointer = { chart: this.name, phase, x: xaxis.p2d(u), y: yaxis.p2d(v), pixel };
      this.channel.input({ pointer, settle: phase === "click" });
    };
    this.sheet.onpointerdown = (event) => {
      this.sheet.setPointerCapture(event.pointerId);
      this.channel.hold(true);
      report(event, "down");
    };
    this.sheet.onpointermove = (event) => this.sheet.hasPointerCapture(event.pointerId) && report(event, "move");
    this.sheet.onlostpointercapture = (event) => (report(event, "up"), this.channel.hold(false));
    // Plotly covers the page while a button is down, so the release is heard on the window.
    this.still.addEventListener("pointerdown", (down) => {
      if (this.spec.pointer !== "click" || down.button) return;
      const release = (up) =>
        Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) < 5 && report(up, "click");
      addEventListener("pointerup", release, { once: true });
    });
  }

  /** Both layers as one picture, with the title and legend that the page draws around them. */
  save() {
    const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    const layers = this.spec.under ? [this.traces(), this.still.data] : [this.still.data, this.traces()];
    const data = layers.flat().map((trace) => ({
      ...trace,
      showlegend: Boolean(trace.name),
      name: plain(trace.name ?? ""),
    }));
    const layout = {
      ...this.still.layout,
      title: { text: plain(this.spec.title), font: { size: this.theme.size } },
      showlegend: true,
      margin: { l: 60, r: 20, t: 50, b: 50 },
      paper_bgcolor: this.theme.paper,
    };
    this.Plotly.downloadImage({ data, layout }, {
      format: "png",
      width: 1000,
      height: 600,
      scale: 2,
      filename: "chart",
    });
  }

  destroy() {
    this.resizes.disconnect();
    for (const plot of [this.still, this.moving.node]) this.Plotly.purge(plot);
  }
}
