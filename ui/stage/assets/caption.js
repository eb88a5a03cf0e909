// What stands above a chart: its title, its legend and its buttons.

import { element, setText } from "./dom.js";
import { Legend } from "./legend.js";
import { explain } from "./terms.js";
import { named } from "./words.js";

const ICONS = {
  save: "M8 2.5v7.5M5 7l3 3 3-3M3 13h10",
  enlarge: "M9.5 2.5h4v4M13.5 2.5L9.3 6.7M6.5 13.5h-4v-4M2.5 13.5l4.2-4.2",
  shrink: "M13.3 6.7h-4v-4M9.3 6.7l4.2-4.2M2.7 9.3h4v4M6.7 9.3l-4.2 4.2",
};

function setIcon(button, key) {
  if (button.dataset.word === key) return button;
  button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[key]}"/></svg>`;
  return named(button, key);
}

export class Caption {
  title = element("strong");
  legend = new Legend();
  switches = element("span", { className: "lp-switches" });
  swap = element("button", { type: "button", className: "lp-icon lp-swap", hidden: true });

  constructor(onSave) {
    const save = setIcon(element("button", { type: "button", className: "lp-icon lp-save", onclick: onSave }), "save");
    const buttons = element("span", { className: "lp-buttons" }, this.switches, save, this.swap);
    this.node = element("figcaption", {}, buttons, this.title, " ", this.legend.node);
  }

  update({ title, meaning }) {
    setText(this.title, title);
    explain(this.title, meaning);
    this.title.tabIndex = meaning ? 0 : -1;
    this.node.classList.toggle("lp-untitled", !title);
  }

  /** `key` is "enlarge" or "shrink"; without one there is no button. */
  offerSwap(key, onclick) {
    if (!key && document.activeElement === this.swap) this.title.focus();
    Object.assign(this.swap, { hidden: !key, onclick });
    if (key) setIcon(this.swap, key);
  }
}
