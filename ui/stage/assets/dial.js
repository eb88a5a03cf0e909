// A slider beside the stage, in the sidebar or on a lesson's card. It speaks through the stage's direct line.
// On a page that has none, it goes through Streamlit.

import { Channel } from "./channel.js";
import { element } from "./dom.js";
import { Slider } from "./slider.js";
import { Tip } from "./terms.js";

export class Dial {
  constructor(parent, directChannel) {
    this.directChannel = directChannel;
    this.channel = new Channel(() => this.describe());
    this.node = element("div", { className: "lp-dial" });
    this.tip = new Tip(this.node);
    parent.append(this.node);
  }

  /** A drag ends on the channel that it began on, whatever becomes of the page meanwhile. */
  get route() {
    return this.holder ?? this.directChannel() ?? this.channel;
  }

  describe() {
    this.node.dataset.settled = false;
    if (!this.node.isConnected) this.channel.close();
  }

  input({ values }) {
    this.slider.spec.value = values[this.slider.name]; // Python describes it again only when the hand rests
    this.route.input({ values, aside: true });
  }

  hold(holding) {
    const route = this.route;
    this.holder = holding ? route : null;
    route.hold(holding);
  }

  pending(name) {
    return this.route.pending(name);
  }

  receive(data) {
    this.channel.receive(data);
    if (!this.slider) {
      this.slider = new Slider(data.slider, this);
      this.node.append(this.slider.node);
    }
    this.slider.update(data.slider);
    this.channel.follow();
    this.node.dataset.settled = data.settled && !this.channel.busy;
  }

  destroy() {
    this.tip.destroy();
    this.channel.close();
  }
}
