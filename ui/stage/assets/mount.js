// Loads Plotly and the style sheet once, and keeps one stage for each of Streamlit's elements.

import { element } from "./dom.js";
import { Stage } from "./stage.js";

const stages = new Map();
let loading;

function load(tag, properties) {
  return new Promise((onload, onerror) => document.head.append(element(tag, { ...properties, onload, onerror })));
}

export async function show({ parentElement, data, setStateValue }) {
  loading ??= Promise.all([
    load("script", { src: `${data.plotly}plotly.min.js` }).then(() => window.Plotly),
    load("link", { rel: "stylesheet", href: `${data.assets}stage.css` }),
  ]);
  const [Plotly] = await loading;
  for (const [parent, stage] of stages) {
    if (stage.node.isConnected) continue;
    stage.destroy();
    stages.delete(parent);
  }
  if (!parentElement.isConnected) return;
  if (!stages.has(parentElement)) stages.set(parentElement, new Stage(Plotly, parentElement));
  const stage = stages.get(parentElement);
  stage.channel.post = setStateValue;
  stage.receive(JSON.parse(data.content));
}
