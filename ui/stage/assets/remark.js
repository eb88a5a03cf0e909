// A sentence on the run, with perhaps a button that acts on it.

import { element, setText } from "./dom.js";

export class Remark {
  lead = element("strong");
  text = element("span");
  button = element("button", { type: "button" });
  sentence = element("p", { role: "status", tabIndex: -1 }, this.lead, " ", this.text);
  node = element("div", { className: "lp-remark", hidden: true }, this.sentence, this.button);

  constructor(channel) {
    this.channel = channel;
  }

  update(remark) {
    this.node.hidden = !remark;
    if (!remark) return;
    const { lead, text, tone, action } = remark;
    this.node.dataset.tone = tone;
    setText(this.lead, lead);
    setText(this.text, text);
    setText(this.button, action?.label);
    if (!action && document.activeElement === this.button) this.sentence.focus();
    this.button.hidden = !action;
    this.button.onclick = () => this.channel.input({ values: action.values, settle: true });
  }
}
