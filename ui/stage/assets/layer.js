// A Plotly plot with no axes of its own, laid over or under a chart's still layer.

import { element } from "./dom.js";
import { animateHeatmaps } from "./tuning.js";

const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

function same(a, b) {
  return Object.is(a, b) || (typeof a === "object" && a.length === b?.length && a.every((item, k) => same(item, b[k])));
}

/** All of a trace but where its marks are. */
const styleOf = (trace) => ({ ...trace, x: trace.x?.length > 0, y: null, z: null, text: null });

const unmoved = (a, b) => ["x", "y", "z", "text"].every((name) => same(a[name], b[name]));

/** Is it enough to move the marks? Then `animate` costs half of what `react` does. */
export function haveOnlyMoved(traces, before) {
  const look = (some) => JSON.stringify(some.map(styleOf));
  return traces.every((trace) => ["scatter", "heatmap"].includes(trace.type)) && look(traces) === look(before);
}

function animate(Plotly, node, frame) {
  return Plotly.animate(node, frame, AT_ONCE).catch(() => {}); // Plotly rejects a frame that a newer one replaces
}

/** Move the marks of a drawn plot. `asked` is the last call's traces: the plot lags behind until its frame has come. */
export function move(Plotly, node, traces, asked) {
  const all = [...traces.keys()];
  let moved = all.filter((k) => !unmoved(traces[k], asked[k]) || !unmoved(traces[k], node.data[k]));
  if (!moved.length) return;
  if (traces.some((trace) => trace.type === "heatmap")) {
    animateHeatmaps(node);
    moved = all; // a frame erases any type of trace that it leaves out
  }
  // Plotly would look into each number of a typed array for a nested attribute.
  const data = moved.map((k) => traces[k]).map(({ x, y, z, text }) => ({ x: x && [...x], y: y && [...y], z, text }));
  return animate(Plotly, node, { data, traces: moved });
}

export class Layer {
  constructor(Plotly, className) {
    this.Plotly = Plotly;
    this.node = element("div", { className });
  }

  draw(traces, axes) {
    const asked = this.traces ?? [];
    if (!traces.length && !this.node.data?.length) return;
    const sameAxes = axes === this.axes;
    Object.assign(this, { axes, traces });
    if (sameAxes && haveOnlyMoved(traces, asked)) move(this.Plotly, this.node, traces, asked);
    else this.drawAfresh();
  }

  drawAfresh() {
    // A frame that is still waiting would put older marks over these.
    if (this.node._transitionData?._frameQueue?.length) animate(this.Plotly, this.node, []);
    const config = this.node.data ? undefined : { staticPlot: true }; // it is kept, and slow to compare
    this.Plotly.react(this.node, this.traces.map((trace) => ({ ...trace })), structuredClone(this.axes), config);
  }
}
