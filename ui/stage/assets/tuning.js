// Two savings that reach past Plotly's promised interface. The browser tests hold them to what Plotly would draw.

function arraysIn(part, path = "") {
  let found = "";
  for (const name in part) {
    const value = part[name];
    if (name[0] === "_" || !value || typeof value !== "object") continue;
    const isArray = Array.isArray(value) || ArrayBuffer.isView(value);
    found += isArray ? ` ${path}${name}` : arraysIn(value, `${path}${name}.`);
  }
  return found;
}

/**
 * For each trace that it draws, Plotly searches its whole schema for the attributes that hold arrays: a fifth of a
 * repaint. The answer depends only on the trace's type and on where it has arrays, so it is remembered.
 */
export function tuned(Plotly) {
  const search = Plotly.PlotSchema.findArrayAttributes;
  if (!search) return Plotly;
  const known = new Map();
  Plotly.PlotSchema.findArrayAttributes = (trace) => {
    const shape = `${trace._module?.name}${arraysIn(trace)}`;
    if (!known.has(shape)) known.set(shape, search(trace));
    return [...known.get(shape)];
  };
  return Plotly;
}

/** `animate` leaves heat-maps out, since it cannot ease them. Without easing it draws them as well as `react` does. */
export function animateHeatmaps(plot) {
  for (const trace of plot._fullData) if (trace.type === "heatmap") trace._module.animatable = true;
}
