// A Plotly plot with no axes of its own, laid over or under a chart's still layer.

import { element } from "./dom.js";

const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

function same(a, b) {
  return Object.is(a, b) || (typeof a === "object" && a.length === b?.length && a.every((item, k) => same(item, b[k])));
}

/** All of a trace but where its marks are. */
const styleOf = (trace) => ({ ...trace, x: trace.x?.length > 0, y: null, z: null, text: null });

const unmoved = (a, b) => ["x", "y", "z", "text"].every((name) => same(a[name], b[name]));

export class Layer {
  constructor(Plotly, className) {
    this.Plotly = Plotly;
    this.node = element("div", { className });
  }

  draw(traces, axes) {
    const asked = this.traces;
    const shown = this.node.data; // it lags behind until an animation's frame has come
    if (!traces.length && !shown?.length) return;
    const look = JSON.stringify(traces.map(styleOf));
    const alike = look === this.look && axes === this.axes;
    Object.assign(this, { look, axes, traces });
    if (!alike) return this.drawAfresh();
    const moved = [...traces.keys()].filter((k) => !unmoved(traces[k], asked[k]) || !unmoved(traces[k], shown[k]));
    if (!moved.length) return;
    // Where marks have only moved, `animate` costs half of what `react` does. It would erase a heat-map.
    if (traces.some((trace) => trace.type !== "scatter")) return this.drawAfresh();
    const data = moved.map((k) => traces[k]).map(({ x, y, text }) => ({ x, y, text }));
    this.animate({ data, traces: moved });
  }

  drawAfresh() {
    // A frame that is still waiting would put older marks over these.
    if (this.node._transitionData?._frameQueue?.length) this.animate([]);
    const config = this.node.data ? undefined : { staticPlot: true }; // it is kept, and slow to compare
    this.Plotly.react(this.node, this.traces.map((trace) => ({ ...trace })), structuredClone(this.axes), config);
  }

  animate(frame) {
    this.Plotly.animate(this.node, frame, AT_ONCE).catch(() => {}); // Plotly rejects a frame that a newer one replaces
  }
}
