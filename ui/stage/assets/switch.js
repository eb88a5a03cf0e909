// A row of buttons above a chart, of which one may be pressed.

import { element, setText } from "./dom.js";
import { explain } from "./terms.js";

export class Switch {
  constructor(channel) {
    this.channel = channel;
    this.node = element("span", { className: "lp-switch", role: "group" });
  }

  update({ name, options }) {
    while (this.node.children.length > options.length) this.node.lastChild.remove();
    while (this.node.children.length < options.length) this.node.append(element("button", { type: "button" }));
    options.forEach(({ label, meaning, value, on }, place) => {
      const button = this.node.children[place];
      setText(button, label);
      explain(button, meaning);
      button.setAttribute("aria-pressed", on);
      button.onclick = () => this.channel.input({ values: { [name]: value }, settle: true });
    });
  }
}
