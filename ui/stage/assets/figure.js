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
  if (value === "INK" && key.includes("color")) return theme.ink;
  if (value === "PAPER" && key.includes("color")) return theme.paper;
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => themed(item, theme, key));
  if ("bdata" in value) return unpack(value);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, themed(item, theme, name)]));
}

const GRID = { gridcolor: "#8882", zerolinecolor: "#8885", linecolor: "#8886", exponentformat: "e", minexponent: 5 };

function flatAxis(theme, given = {}, standoff = 5) {
  const title = { standoff, font: { size: theme.size * 0.9 }, ...given.title };
  return { ...GRID, ticks: "", automargin: true, ...given, title };
}

/** WebGL has no margins to grow, so in a narrow plot the camera stands back until the titles are in view. */
function sceneLayout(theme, given, { width, height }) {
  const axis = (own) => ({ ...flatAxis(theme, own), showbackground: false, gridcolor: "#999", nticks: 5 });
  const { eye = { x: 1.7, y: -1.5, z: 0.9 } } = given.camera ?? {};
  const back = Math.max(1, (1.35 * height) / width);
  return {
    aspectmode: "cube",
    ...given,
    camera: { eye: { x: eye.x * back, y: eye.y * back, z: eye.z * back }, center: { x: 0, y: 0, z: -0.2 } },
    xaxis: axis(given.xaxis),
    yaxis: axis(given.yaxis),
    zaxis: axis(given.zaxis),
  };
}

/** What a title and short tick labels need. Plotly widens a margin that is too small, but draws all twice to do so. */
export function usualMargins({ xaxis, yaxis }, { size }) {
  const room = (axis, lines) => (axis?.title && axis.visible !== false ? Math.round(lines * size) : 6);
  return { l: room(yaxis, 2.85), r: 12, t: Math.round(0.55 * size), b: room(xaxis, 2.55) };
}

export function stillLayout(layout, theme, size) {
  const own = themed(layout, theme);
  const axes = own.scene
    ? { scene: sceneLayout(theme, own.scene, size), uirevision: "kept" }
    : { xaxis: flatAxis(theme, own.xaxis, 0), yaxis: { ...flatAxis(theme, own.yaxis), ticklabeloverflow: "allow" } };
  return {
    font: { color: theme.ink, family: theme.family, size: theme.size * 0.84 },
    paper_bgcolor: "#0000",
    plot_bgcolor: "#0000",
    margin: usualMargins(own, theme),
    showlegend: false,
    hovermode: "closest",
    ...own,
    ...axes,
    ...size,
  };
}

/** A trace that grows with the run shows only as much as had happened by this epoch. */
export function revealed(trace, epoch) {
  if (!trace.meta?.reveal || epoch === undefined) return trace;
  const end = epoch * trace.meta.reveal + 1;
  return { ...trace, x: trace.x.subarray(0, end), y: trace.y.subarray(0, end) };
}
