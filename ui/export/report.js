// Draws the report's charts, at one size for the screen and for paper.

for (const node of document.querySelectorAll("[data-figure]")) {
  const { data, layout } = JSON.parse(node.dataset.figure);
  const size = { width: node.clientWidth, height: node.clientHeight, font: { ...layout.font, size: 10 } };
  Plotly.newPlot(node, data, { ...layout, ...size }, { displayModeBar: false });
}
