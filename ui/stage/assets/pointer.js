// Reports where the pointer is on a chart, in the data's units. What it means there is for Python to say.

export const DOUBLE_CLICK = 400; // ms between two presses, at most
const STEADY = 5; // px that the pointer may move during a click

/** Not a second finger, and not a press that opens a menu. */
const isPlain = (event) => event.isPrimary && event.button === 0 && !event.ctrlKey;

/** For a chart that takes drags, which its sheet then covers. */
export function watchDrags(chart, channel) {
  const { sheet, name } = chart;
  let last = null; // where the pointer was, while it is down
  const report = (phase) => {
    const { x, y, pixel } = last;
    channel.input({ pointer: { chart: name, phase, x, y, pixel } });
  };
  sheet.onpointerdown = (event) => {
    const spot = chart.spotOf(event);
    if (!isPlain(event) || !spot?.inside) return;
    last = spot;
    sheet.setPointerCapture(event.pointerId);
    channel.hold(true);
    report("down");
  };
  sheet.onpointermove = (event) => {
    if (!last || !event.isPrimary) return;
    last = chart.spotOf(event) ?? last;
    report("move");
  };
  sheet.onlostpointercapture = (event) => {
    if (!last || !event.isPrimary) return;
    report("up");
    last = null;
    channel.hold(false);
  };
}

/** For a chart that takes clicks. Where a double-click zooms out, a click waits to see that it is not half of one. */
export function watchClicks(chart, channel) {
  let pressed = -Infinity;
  let waiting;
  const stopWaiting = () => {
    clearTimeout(waiting);
    chart.plot.ariaBusy = null;
  };
  chart.still.addEventListener("pointerdown", (down) => {
    if (chart.spec.pointer !== "click" || !isPlain(down)) return;
    const second = chart.zooms && down.timeStamp - pressed < DOUBLE_CLICK;
    const spot = chart.spotOf(down);
    pressed = down.timeStamp;
    stopWaiting();
    if (second || !spot?.inside) return;
    const report = () => {
      stopWaiting();
      const { x, y, pixel } = spot;
      channel.input({ pointer: { chart: chart.name, phase: "click", x, y, pixel }, settle: true });
    };
    const done = new AbortController();
    const release = (up) => {
      done.abort();
      if (Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) >= STEADY) return;
      if (!chart.zooms) return report();
      chart.plot.ariaBusy = true;
      waiting = setTimeout(report, DOUBLE_CLICK - (up.timeStamp - down.timeStamp));
    };
    // Plotly covers the page while a button is down, so the release is heard on the window.
    addEventListener("pointerup", release, { signal: done.signal });
    addEventListener("pointercancel", () => done.abort(), { signal: done.signal });
  });
}
