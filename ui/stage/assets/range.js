// A range input over numbered places, which a finger can scroll across without moving it.

import { element } from "./dom.js";

const SLOP = 8; // px that a finger travels before its direction counts

/** The place of the stop that is nearest to a value. */
export function nearest(stops, value) {
  const distances = stops.map((stop) => Math.abs(stop - value));
  return distances.indexOf(Math.min(...distances));
}

export function rangeInput(onPlace) {
  const range = element("input", { type: "range", min: 0, step: 1 });
  // Browsers move the thumb as soon as a finger lands. That is held back until it proves a tap or a sideways drag.
  let touch = null;
  const listen = (type, listener) => range.addEventListener(type, listener, { passive: true });
  listen("pointerdown", ({ pointerType, clientX, clientY }) => {
    touch = pointerType === "touch" ? { x: clientX, y: clientY, before: range.value, scrolls: false } : null;
  });
  listen("touchmove", ({ touches: [{ clientX, clientY }] }) => {
    if (!touch || touch.scrolls) return;
    const across = Math.abs(clientX - touch.x);
    const down = Math.abs(clientY - touch.y);
    if (down > SLOP && down >= across) touch.scrolls = true;
    else if (across > SLOP) release();
  });
  listen("touchend", release);
  listen("touchcancel", () => {
    touch = null;
  });
  listen("input", () => {
    if (!touch) return onPlace(range.valueAsNumber);
    touch.proposed = range.value;
    range.value = touch.before;
  });

  function release() {
    const ended = touch;
    touch = null;
    if (!ended?.proposed || ended.scrolls) return;
    range.value = ended.proposed;
    onPlace(range.valueAsNumber);
  }

  return range;
}
