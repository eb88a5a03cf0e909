// What stands above a chart: its title, its legend and its buttons.

import { element, setText } from "./dom.js";
import { setIcon } from "./icons.js";
import { Legend } from "./legend.js";
import { explain } from "./terms.js";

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
