// A chart as a PNG file: both layers as one figure, with the title and legend that the page draws around them.

import { stillLayout } from "./figure.js";

const SIZE = { width: 1000, height: 600 };

const plain = (text = "") => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** On the screen, the later epochs of a curve are only covered. */
function upTo(trace, epoch) {
  if (epoch === undefined) return trace;
  const happened = (_, place) => !(trace.x[place] > epoch);
  return { ...trace, x: trace.x.filter(happened), y: trace.y.filter(happened) };
}

export function savePicture(Plotly, chart) {
  const { spec, theme, geometry } = chart;
  const moving = spec.timed ? chart.run.map((trace) => upTo(trace, chart.epoch)) : chart.movingTraces();
  const traces = spec.under ? [...moving, ...chart.stillTraces] : [...chart.stillTraces, ...moving];
  const data = traces.map((trace) => ({ ...trace, showlegend: Boolean(trace.name), name: plain(trace.name) }));
  const layout = {
    ...stillLayout(chart.source.layout, theme, SIZE),
    title: { text: plain(spec.title), font: { size: theme.size } },
    showlegend: true,
    margin: { l: 60, r: 20, t: 50, b: 50 },
    paper_bgcolor: theme.paper,
  };
  if (geometry) {
    // The picture has another shape than the chart. Equal scales then cost room, and leave the ranges as they are.
    Object.assign(layout.xaxis, { range: [...geometry.x.range], autorange: false, constrain: "domain" });
    Object.assign(layout.yaxis, { range: [...geometry.y.range], autorange: false, constrain: "domain" });
  } else {
    layout.scene.camera = chart.still.layout.scene.camera;
  }
  Plotly.downloadImage({ data, layout }, { ...SIZE, format: "png", scale: 2, filename: "chart" });
}
