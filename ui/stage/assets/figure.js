// Python's figure data, made ready for Plotly: arrays unpacked, and the theme's colours and sizes filled in.

const ARRAYS = { f8: Float64Array, i1: Int8Array };

function unpack({ dtype, bdata, shape }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const flat = new ARRAYS[dtype](bytes.buffer);
  if (shape.length === 1) return flat;
  return Array.from({ length: shape[0] }, (_, row) => Array.from(flat.subarray(row * shape[1], (row + 1) * shape[1])));
}

export function readTheme(node) {
  const style = getComputedStyle(node);
  const size = parseFloat(style.fontSize);
  const paper = style.getPropertyValue("--st-background-color").trim() || "white";
  return { ink: style.color, paper, family: style.fontFamily, size, zoom: size / 15 };
}

export function themed(value, theme, key = "") {
  if (typeof value === "number") return key === "size" || key === "width" ? value * theme.zoom : value;
  if (value === "INK" && key.endsWith("color")) return theme.ink;
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => themed(item, theme));
  if ("bdata" in value) return unpack(value);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, themed(item, theme, name)]));
}

export function stillLayout(layout, theme) {
  const own = themed(layout, theme);
  const grid = { gridcolor: "#8882", zerolinecolor: "#8885", linecolor: "#8886", exponentformat: "e", minexponent: 5 };
  const axis = (given = {}) => ({
    ...grid,
    automargin: true,
    ...given,
    title: { standoff: 7, font: { size: theme.size * 0.9 }, ...given.title },
  });
  const scene = own.scene && { camera: { eye: { x: 1.7, y: -1.5, z: 0.9 } }, aspectmode: "cube", ...own.scene };
  for (const name of scene ? ["xaxis", "yaxis", "zaxis"] : []) {
    scene[name] = { ...axis(scene[name]), showbackground: false, gridcolor: "#999" };
  }
  return {
    font: { color: theme.ink, family: theme.family, size: theme.size * 0.84 },
    paper_bgcolor: "#0000",
    plot_bgcolor: "#0000",
    margin: { l: 6, r: 12, t: 4, b: 6 },
    showlegend: false,
    hovermode: "closest",
    ...own,
    ...(scene ? { scene } : { xaxis: axis(own.xaxis), yaxis: axis(own.yaxis) }),
  };
}

/** A trace that grows with the run shows only as much as had happened by this epoch. */
export function revealed(trace, epoch) {
  if (!trace.meta?.reveal || epoch === undefined) return trace;
  const end = epoch * trace.meta.reveal + 1;
  return { ...trace, x: trace.x.subarray(0, end), y: trace.y.subarray(0, end) };
}
