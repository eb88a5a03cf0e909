// One chart is two Plotly layers on the same axes. The still one takes hover and zoom; only the moving one
// is redrawn during a drag or playback.

import { Caption } from "./caption.js";
import { element, setScrolling } from "./dom.js";
import { revealed, stillLayout, themed, usualMargins } from "./figure.js";
import { Geometry } from "./geometry.js";
import { haveOnlyMoved, Layer, move } from "./layer.js";
import { fittedLabels, fittedLayout, LEAST_HEIGHT, leastSize } from "./lettering.js";
import { savePicture } from "./picture.js";
import { DOUBLE_CLICK, watchClicks, watchDrags } from "./pointer.js";
import { word } from "./words.js";

const STILL = { displayModeBar: false, showTips: false, doubleClick: false, doubleClickDelay: DOUBLE_CLICK };
const TOUCH = matchMedia("(pointer: coarse)").matches; // there, a drag must scroll the page
const MOST_FITTINGS = 3; // fitting the words moves the margins, which may call for another fitting

/** What a zoom refers to. While it stays the same, so does the zoom. */
function framingOf({ xaxis, yaxis }) {
  return JSON.stringify([xaxis, yaxis].map((axis) => [axis?.range, axis?.title?.text, axis?.type]));
}

export class Chart {
  visible = false;
  switchWidgets = new Map();
  stillTraces = [];
  geometry = null;
  zoom = null;
  reserved = 0;

  constructor(Plotly, name, channel, theme) {
    Object.assign(this, { Plotly, name, theme });
    this.still = element("div", { className: "lp-still" });
    this.moving = new Layer(Plotly, "lp-moving");
    this.sheet = element("div", { className: "lp-sheet" });
    this.plot = element("div", { className: "lp-plot", role: "img" }, this.still, this.moving.node, this.sheet);
    this.frame = element("div", { className: "lp-frame" }, this.plot);
    this.caption = new Caption(() => savePicture(Plotly, this));
    this.node = element("figure", { className: "lp-chart" }, this.caption.node, this.frame);
    watchDrags(this, channel);
    watchClicks(this, channel);
    this.still.onpointerenter = () => this.lendHover();
    this.resizes = new ResizeObserver(() => this.resize());
    this.resizes.observe(this.plot);
    this.resizes.observe(this.frame);
  }

  get zooms() {
    return !TOUCH && !this.source.layout.xaxis?.fixedrange;
  }

  /** Take in a description from Python. `seek` must follow. */
  update(spec) {
    if (spec.lags) return; // it keeps its whole picture a little longer
    if (spec.layout && spec.key !== this.key) {
      if (this.source && framingOf(spec.layout) !== framingOf(this.source.layout)) this.zoom = null;
      if (!this.source && spec.layout.xaxis?.title?.text) this.reserveRoom(spec.layout);
      const stillTraces = themed(spec.still, this.theme);
      if (this.keepsItsAxes(spec.layout, stillTraces)) this.shiftedFrom ??= this.stillTraces;
      else this.stale = true;
      Object.assign(this, { key: spec.key, source: spec, stillTraces });
    }
    if (JSON.stringify(spec.run) !== JSON.stringify(this.spec?.run)) {
      this.run = themed(spec.run, this.theme);
      this.moved = true;
    }
    this.spec = spec;
    this.caption.update(spec);
    this.plot.ariaLabel = spec.title || word("chart");
    this.node.dataset.under = spec.under;
    this.sheet.hidden = spec.pointer !== "drag";
  }

  /** Can the still marks be moved to their new places, with all else left as it is drawn? */
  keepsItsAxes(layout, traces) {
    const fixed = layout.xaxis?.range && layout.yaxis?.range && !traces.some((trace) => trace.text);
    if (!fixed || !this.geometry || JSON.stringify(layout) !== JSON.stringify(this.source.layout)) return false;
    return this.still.data.length === traces.length && haveOnlyMoved(traces, this.stillTraces);
  }

  /** Stand at an epoch; without one, at the end of the run. */
  seek(marks, epoch) {
    if (epoch !== this.epoch || JSON.stringify(marks) !== JSON.stringify(this.marks)) {
      Object.assign(this, { marks, epoch, now: themed(marks, this.theme), moved: true });
    }
    this.caption.legend.show([...this.stillTraces, ...this.now, ...this.run]);
  }

  restyle(theme) {
    this.theme = theme;
    this.stillTraces = themed(this.source?.still ?? [], theme);
    this.run = themed(this.spec.run, theme);
    this.now = themed(this.marks, theme);
    this.axes = null;
    this.seek(this.marks, this.epoch);
    this.redraw();
  }

  resize() {
    const { clientWidth: width, clientHeight: height } = this.plot;
    setScrolling(this.frame, width > this.frame.clientWidth);
    if (width !== this.size?.width || height !== this.size?.height) this.redraw();
  }

  redraw() {
    this.stale = true;
    this.draw();
  }

  /** Draw what has changed. Returns whether anything had. */
  draw() {
    if (!this.visible || !this.source || !(this.stale || this.shiftedFrom || this.moved)) return false;
    if (this.stale) {
      this.drawing = this.drawStill();
    } else {
      if (this.shiftedFrom) this.shifting = move(this.Plotly, this.still, this.stillTraces, this.shiftedFrom);
      this.drawMoving();
    }
    this.shiftedFrom = null;
    return true;
  }

  async drawStill() {
    const size = { width: this.plot.clientWidth, height: this.plot.clientHeight };
    if (size.width < 20 || size.height < 20) return;
    Object.assign(this, { size, stale: false });
    if (this.still._transitioning) await this.shifting; // meanwhile Plotly would not apply equal scales
    if (this.size !== size) return;
    const layout = stillLayout(this.source.layout, this.theme, size);
    if (TOUCH && !layout.scene) layout.dragmode = false;
    for (const [name, range] of Object.entries(this.zoom ?? {})) {
      Object.assign(layout[name], { range, autorange: false });
    }
    let drawn;
    for (let fitting = 0; fitting < MOST_FITTINGS; fitting++) {
      const figure = this.fitted(layout);
      const words = JSON.stringify([figure.layout, figure.data.map((trace) => trace.textfont)]);
      if (words === drawn) break;
      drawn = words;
      await this.react(figure.data, structuredClone(figure.layout));
      if (this.size !== size) return; // a newer drawing has begun, or the chart has gone
      this.measure();
    }
    if (this.geometry && !this.zoom) this.makeRoom(leastSize(layout, this.stillTraces, this.geometry));
    this.drawMoving();
  }

  /** The still figure, with its words fitted to the axes as they were last drawn. */
  fitted(layout) {
    if (layout.scene || !this.geometry) return { layout, data: this.stillTraces.map((trace) => ({ ...trace })) };
    return { layout: fittedLayout(layout, this.geometry), data: this.lettered(this.stillTraces) };
  }

  lettered(traces) {
    return traces.map((trace) => ({ ...fittedLabels(trace, this.geometry, this.theme.family) }));
  }

  react(data, layout) {
    const first = !this.still.on;
    const drawing = this.Plotly.react(this.still, data, layout, STILL);
    if (first) this.watchZoom();
    return drawing;
  }

  watchZoom() {
    const follow = () => {
      this.measure();
      if (!this.geometry) return;
      this.zoom = { xaxis: this.geometry.x.range, yaxis: this.geometry.y.range };
      this.drawMoving();
    };
    this.still.on("plotly_relayouting", (change) => {
      if (this.still._fullLayout.xaxis?.range[0] === change["xaxis.range[0]"]) follow(); // a pan, not a zoom box
    });
    this.still.on("plotly_relayout", (change) => {
      if (Object.keys(change).some((name) => name.includes("axis.range"))) follow();
    });
    this.still.on("plotly_doubleclick", () => {
      this.zoom = null;
      requestAnimationFrame(() => this.redraw());
    });
  }

  /** Read where the still layer's axes are, and put the moving layer's there. */
  measure() {
    const geometry = Geometry.of(this.still);
    if (this.axes && geometry?.equals(this.geometry)) return;
    this.geometry = geometry;
    this.axes = geometry && { ...geometry.bareLayout(), font: this.still.layout.font };
  }

  /** Most plots need no more. One that asked for it only once drawn would have all its neighbours drawn again. */
  reserveRoom(layout) {
    this.reserved = LEAST_HEIGHT + usualMargins(layout, this.theme).b + Math.round(0.9 * this.theme.size);
    this.plot.style.minHeight = `${this.reserved}px`;
  }

  makeRoom({ width, height }) {
    const least = { minWidth: `${width}px`, minHeight: `${Math.max(height, this.reserved)}px` };
    // Not at once, since a resize may have led here, and must not lead straight to another.
    requestAnimationFrame(() => Object.assign(this.plot.style, least));
  }

  /** The data's values under a pointer event. */
  spotOf({ clientX, clientY }) {
    const box = this.plot.getBoundingClientRect();
    return this.geometry?.at(clientX - box.left, clientY - box.top);
  }

  movingTraces() {
    return [...this.run.map((trace) => revealed(trace, this.epoch)), ...this.now];
  }

  drawMoving() {
    this.moved = false;
    this.moving.node.hidden = !this.axes;
    if (!this.axes) return;
    // Curves by epoch are drawn whole and uncovered bit by bit, which costs Plotly nothing.
    const covered = this.spec.timed && this.epoch !== undefined;
    const edge = this.geometry.across(this.epoch) + 1;
    this.moving.node.style.clipPath = covered ? `inset(0 calc(100% - ${edge}px) 0 0)` : "";
    this.moving.draw(this.lettered(covered ? this.run : this.movingTraces()), this.axes);
  }

  /** Give the still layer unseen copies of the moving marks, so that those can be hovered too. */
  async lendHover() {
    const hoverable = this.movingTraces().filter((trace) => trace.hovertemplate);
    if (!hoverable.length || !this.geometry || this.stale) return;
    const copies = hoverable.map((trace) => ({ ...trace, name: "", opacity: 0 }));
    await this.react([...this.lettered(this.stillTraces), ...copies], this.still.layout);
    this.measure(); // an axis with no range of its own has grown to hold them
    this.drawMoving();
  }

  destroy() {
    this.size = null;
    this.resizes.disconnect();
    for (const plot of [this.still, this.moving.node]) this.Plotly.purge(plot);
  }
}
