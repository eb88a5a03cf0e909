// The stage's buttons that have a picture in place of their name.
import { named } from "./words.js";

const ICONS = {
  save: "M8 2.5v7.5M5 7l3 3 3-3M3 13h10",
  enlarge: "M9.5 2.5h4v4M13.5 2.5L9.3 6.7M6.5 13.5h-4v-4M2.5 13.5l4.2-4.2",
  shrink: "M13.3 6.7h-4v-4M9.3 6.7l4.2-4.2M2.7 9.3h4v4M6.7 9.3l-4.2 4.2",
  restart: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M11 3v10L4 8z",
  play: "M4 2v12l10-6z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  forward: "M3 3v10l7-5zM11 3h2v10h-2z",
};

export function setIcon(button, key) {
  if (button.dataset.word === key) return button;
  button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[key]}"/></svg>`;
  return named(button, key);
}
