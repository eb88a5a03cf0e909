// A Plotly plot with no axes of its own, laid over or under a chart's still layer.

import { element } from "./dom.js";

const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

export class Layer {
  constructor(Plotly, className) {
    this.Plotly = Plotly;
    this.node = element("div", { className });
  }

  draw(traces, axes) {
    if (!traces.length && !this.node.data?.length) return;
    // Where marks have only moved, `animate` costs half of what `react` does. It would erase a heat-map.
    const look = JSON.stringify(traces.map(({ x, y, z, text, ...style }) => [style, x?.length > 0]));
    const moved = look === this.look && axes === this.axes && traces.every((trace) => trace.type === "scatter");
    Object.assign(this, { look, axes });
    if (moved) this.Plotly.animate(this.node, { data: traces.map(({ x, y, text }) => ({ x, y, text })) }, AT_ONCE).catch(() => {});
    else this.Plotly.react(this.node, traces.map((trace) => ({ ...trace })), structuredClone(axes), { staticPlot: true });
  }
}
