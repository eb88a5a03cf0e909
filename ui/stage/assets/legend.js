// A chart's legend. It is HTML, which wraps, so that it never covers a mark.

import { element, setScrolling, setText } from "./dom.js";
import { explain, lineUp } from "./terms.js";

const MANY = 14; // a longer legend scrolls
const GLYPHS = {
  circle: "●",
  square: "■",
  diamond: "◆",
  "triangle-up": "▲",
  "triangle-down": "▼",
  star: "★",
  cross: "✚",
  x: "✖",
  "circle-open": "○",
  "square-open": "□",
};

function keyOf({ mode = "markers", marker, line, fillcolor }) {
  if (mode === "none") return { glyph: "■", colour: fillcolor };
  if (mode === "markers") return { glyph: GLYPHS[marker?.symbol] ?? "■", colour: marker?.color };
  return { glyph: "", colour: line?.color, className: `lp-line lp-${line?.dash ?? "solid"}` };
}

function entry({ glyph, colour, className = "" }) {
  const mark = element("i", { className, "aria-hidden": true }, glyph);
  mark.style.color = colour;
  return element("span", {}, mark, element("span"));
}

export class Legend {
  node = element("span", { className: "lp-legend" });

  show(traces) {
    const named = traces.filter((trace) => trace.name);
    const keys = named.map(keyOf);
    const look = JSON.stringify([keys, named.map(({ name, meaning }) => [name, meaning])]);
    if (look === this.look) return;
    this.look = look;
    if (JSON.stringify(keys) !== JSON.stringify(this.keys)) {
      this.keys = keys;
      this.node.replaceChildren(...keys.map(entry));
      setScrolling(this.node, keys.length > MANY);
    }
    named.forEach(({ name, meaning }, place) => {
      setText(this.node.children[place].lastChild, name);
      explain(this.node.children[place], meaning);
    });
    lineUp(this.node);
  }
}
