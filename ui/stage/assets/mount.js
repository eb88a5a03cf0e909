// Loads Plotly and the style sheet once, and keeps one stage or dial for each of Streamlit's elements.

import { Dial } from "./dial.js";
import { element } from "./dom.js";
import { Stage } from "./stage.js";
import { tuned } from "./tuning.js";

const mounted = new Map();
let plotly, styles;

function load(tag, properties) {
  return new Promise((onload, onerror) => document.head.append(element(tag, { ...properties, onload, onerror })));
}

/** The channel of the stage that has a direct line, if the page has one. */
function directChannel() {
  return [...mounted.values()].find(({ node, channel }) => node.isConnected && channel.line)?.channel;
}

export async function show({ name, parentElement, data, setStateValue }) {
  plotly ??= load("script", { src: `${data.plotly}plotly.min.js` }).then(() => tuned(window.Plotly));
  styles ??= load("link", { rel: "stylesheet", href: `${data.assets}stage.css` });
  await styles;
  const Plotly = name === "stage" && (await plotly);
  for (const [parent, part] of mounted) {
    if (part.node.isConnected) continue;
    part.destroy();
    mounted.delete(parent);
  }
  if (!parentElement.isConnected) return;
  if (!mounted.has(parentElement)) {
    mounted.set(parentElement, Plotly ? new Stage(Plotly, parentElement) : new Dial(parentElement, directChannel));
  }
  const part = mounted.get(parentElement);
  part.channel.post = setStateValue;
  part.receive(JSON.parse(data.content));
}
