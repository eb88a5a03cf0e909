// Where a chart's numbers lie on the screen. The still layer decides; all else asks here.

/** One axis as it was drawn. Its offset and length take in the margins and a domain that equal scales have shrunk. */
function drawnAxis({ type, range, _offset, _length }) {
  return { type, range: [...range], start: _offset, length: _length };
}

/** How far along an axis a value lies, from 0 to 1. */
function shareOf({ type, range: [from, to] }, value) {
  return ((type === "log" ? Math.log10(value) : value) - from) / (to - from);
}

function valueAt({ type, range: [from, to] }, share) {
  const linear = from + share * (to - from);
  return type === "log" ? 10 ** linear : linear;
}

export class Geometry {
  /** Of a drawn Plotly plot; null for a 3-D one. */
  static of(plot) {
    const full = plot._fullLayout;
    return full?.xaxis && !full.scene ? new Geometry(full) : null;
  }

  constructor({ width, height, xaxis, yaxis, _size }) {
    Object.assign(this, { width, height, x: drawnAxis(xaxis), y: drawnAxis(yaxis) });
    this.margins = { across: width - _size.w, down: height - _size.h };
  }

  equals(other) {
    return JSON.stringify(this) === JSON.stringify(other);
  }

  /** Pixels from the plot's left edge. */
  across(x) {
    return this.x.start + shareOf(this.x, x) * this.x.length;
  }

  /** Pixels from the plot's top edge. */
  down(y) {
    return this.y.start + (1 - shareOf(this.y, y)) * this.y.length;
  }

  /** What a pixel stands for. One outside the axes stands for the nearest one inside. */
  at(across, down) {
    const shares = [(across - this.x.start) / this.x.length, 1 - (down - this.y.start) / this.y.length];
    const [u, v] = shares.map((share) => Math.min(1, Math.max(0, share)));
    const x = valueAt(this.x, u);
    const y = valueAt(this.y, v);
    const pixel = [valueAt(this.x, u + 1 / this.x.length) - x, valueAt(this.y, v + 1 / this.y.length) - y];
    return { x, y, pixel, inside: u === shares[0] && v === shares[1] };
  }

  /** A layout with unseen axes in just this place. It uses domains, because Plotly rounds margins. */
  bareLayout() {
    const { width, height, x, y } = this;
    const axis = ({ type, range }, domain) => ({
      type,
      range,
      domain: domain.map((share) => Math.min(1, Math.max(0, share))),
      visible: false,
      fixedrange: true,
    });
    return {
      width,
      height,
      margin: { l: 0, r: 0, t: 0, b: 0, autoexpand: false },
      xaxis: axis(x, [x.start / width, (x.start + x.length) / width]),
      yaxis: axis(y, [1 - (y.start + y.length) / height, 1 - y.start / height]),
      paper_bgcolor: "#0000",
      plot_bgcolor: "#0000",
      showlegend: false,
    };
  }
}
