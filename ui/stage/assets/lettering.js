// Fits a chart's words to the room that it has: axis titles, named ticks, and labels on the plot.

export const LEAST_HEIGHT = 102; // px between the axes' ends
const MOST_NAMED_ROWS = 12; // a plot grows to name this many; of more, it names some
const MOST_WIDTH = 1200;
const LINE = 1.25; // a line's height, in letter sizes

const UNBROKEN = /^[\w.,%±−-]{2}$/; // two letters of one word or number. Chinese may break between any two
const CLOSING = /[，。、；：）”)]/; // a line must not start with one

/** In px: smaller letters cannot be read. In Present the page's letters are larger, and so is this. */
const leastLetters = () => parseFloat(getComputedStyle(document.documentElement).fontSize) - 6;

const ruler = document.createElement("canvas").getContext("2d");

/** In letter sizes. An entity is one letter. */
function widthOf(text, family) {
  ruler.font = `100px ${family}`;
  return ruler.measureText(String(text).replaceAll(/&#?\w+;/g, "&")).width / 100;
}

/** Two lines of about the same width, parted between words if there are any. */
function halves(text, family) {
  const letters = text.match(/&#?\w+;|./gu);
  const whole = widthOf(text, family);
  const cuts = letters.slice(1).map((letter, before) => {
    const lines = [letters.slice(0, before + 1), letters.slice(before + 1)].map((line) => line.join("").trim());
    const awkward = (UNBROKEN.test(letters[before] + letter) && letters[before] !== "_") || CLOSING.test(letter);
    return { lines, cost: Math.abs(widthOf(lines[0], family) / whole - 0.5) + (awkward ? 0.25 : 0) };
  });
  return cuts.sort((a, b) => a.cost - b.cost)[0]?.lines ?? [text];
}

/** A title that is a little too long gets smaller letters, and one that is much too long gets a second line. */
function fittedTitle(title, room, family) {
  if (!title.text) return title;
  const sizeFor = (lines) => Math.floor(room / Math.max(...lines.map((line) => widthOf(line, family))));
  const lines = sizeFor([title.text]) >= 0.85 * title.font.size ? [title.text] : halves(title.text, family);
  const size = Math.min(title.font.size, Math.max(leastLetters(), sizeFor(lines)));
  return { ...title, text: lines.join("<br>"), font: { ...title.font, size } };
}

function fittedAxis(axis, { start, length }, whole, font) {
  if (axis.visible === false) return axis;
  const middle = start + length / 2;
  const title = fittedTitle(axis.title, 2 * Math.min(middle, whole - middle) - 4, font.family);
  if (!axis.ticktext) return { ...axis, title };
  const step = Math.ceil((axis.ticktext.length * font.size * LINE) / (length + 1));
  const some = (items) => items.filter((_, place) => place % step === 0);
  return { ...axis, title, tickvals: some(axis.tickvals), ticktext: some(axis.ticktext) };
}

export function fittedLayout(layout, geometry) {
  return {
    ...layout,
    xaxis: fittedAxis(layout.xaxis, geometry.x, geometry.width, layout.font),
    yaxis: fittedAxis(layout.yaxis, geometry.y, geometry.height, layout.font),
  };
}

const isLabels = (trace) => trace.mode === "text" && Array.isArray(trace.text) && trace.textfont?.size;

/** The largest letter size at which none of a trace's labels touches another. */
function roomySize({ x, y, text }, geometry, family) {
  const labels = text.map((words, k) => ({
    across: geometry.across(x[k]),
    down: geometry.down(y[k]),
    width: widthOf(words, family) + 0.4,
  }));
  let size = Infinity;
  labels.forEach((a, place) => {
    for (const b of labels.slice(place + 1)) {
      const beside = Math.abs(a.across - b.across) / ((a.width + b.width) / 2);
      const apart = Math.max(beside, Math.abs(a.down - b.down) / LINE);
      if (apart < size) size = apart;
    }
  });
  return size;
}

export function fittedLabels(trace, geometry, family) {
  if (!isLabels(trace)) return trace;
  const most = Math.max(leastLetters(), Math.floor(roomySize(trace, geometry, family)));
  return { ...trace, textfont: { ...trace.textfont, size: Math.min(trace.textfont.size, most) } };
}

/** The least size at which a plot can be read. */
export function leastSize(layout, traces, geometry) {
  const { font, yaxis } = layout;
  const rows = Math.min(MOST_NAMED_ROWS, yaxis.ticktext?.length ?? 0);
  const height = geometry.margins.down + Math.max(LEAST_HEIGHT, rows * font.size * LINE);
  const size = Math.min(...traces.filter(isLabels).map((trace) => roomySize(trace, geometry, font.family)));
  const widens = size < Infinity && !yaxis.scaleanchor; // with equal scales, width alone parts nothing
  const width = widens ? geometry.margins.across + (geometry.x.length * leastLetters()) / size : 0;
  return { width: Math.ceil(Math.min(MOST_WIDTH, width)), height: Math.ceil(height) };
}
