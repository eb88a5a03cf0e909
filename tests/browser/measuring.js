// Measures what has been drawn, from the page's own SVG and text. It shares no sum with the stage.

window.measuring = (() => {
  const NEAR = 1; // px
  const LEAST_HEIGHT = 100;

  const all = (node, selector) => [...node.querySelectorAll(selector)];
  const shown = (selector) => all(document, selector).filter((node) => node.checkVisibility());
  const onScreen = (node, x, y) => new DOMPoint(x, y).matrixTransform(node.getScreenCTM());
  const plotArea = (still) => still.querySelector(".nsewdrag").getBoundingClientRect();
  const holds = (box, { x, y }, slack = 0) =>
    x >= box.left - slack && x <= box.right + slack && y >= box.top - slack && y <= box.bottom + slack;

  /** From values to pixels, by an axis' first and last tick; with fewer than two, by the ends of the drawn area. */
  function scale(still, letter) {
    const axis = still._fullLayout[`${letter}axis`];
    const area = plotArea(still);
    let known = all(still, `.${letter}tick text`).map((text) => {
      const { e, f } = text.transform.baseVal.getItem(0).matrix;
      return [text.__data__.x, onScreen(text.parentNode, e, f)[letter]];
    });
    if (known.length < 2) {
      const ends = letter === "x" ? [area.left, area.right] : [area.bottom, area.top];
      known = ends.map((pixel, end) => [axis.range[end], pixel]);
    }
    const [[from, start], [to, stop]] = [known[0], known.at(-1)];
    return (value) => start + ((axis.type === "log" ? Math.log10(value) : value) - from) * (stop - start) / (to - from);
  }

  function ruler(still) {
    const [across, down] = [scale(still, "x"), scale(still, "y")];
    return { place: (x, y) => [across(x), down(y)] };
  }

  /** For each drawn marker, and some corners of each line, how many pixels it is from where its numbers say. */
  function misses(layer, { place }, area) {
    const distance = (point, [x, y]) => Math.hypot(point.x - x, point.y - y);
    const found = [];
    for (const group of all(layer, ".scatterlayer .trace")) {
      for (const mark of all(group, ".point").slice(0, 20)) {
        const meant = place(mark.__data__.x, mark.__data__.y);
        if (holds(area, { x: meant[0], y: meant[1] })) found.push(distance(onScreen(mark, 0, 0), meant));
      }
      const meant = group.__data__.map(({ x, y }) => place(x, y)).filter((point) => point.every(Number.isFinite));
      for (const path of all(group, ".js-line, .js-fill").slice(0, 5)) {
        const corners = [...(path.getAttribute("d") ?? "").matchAll(/[ML](-?[\d.]+),(-?[\d.]+)(?!Z$)(?=[MLZ]|$)/g)]
          .map(([, x, y]) => onScreen(path, x, y))
          .filter((corner) => holds(area, corner, 50));
        for (const corner of [...corners.slice(0, 3), ...corners.slice(-3)]) {
          found.push(Math.min(...meant.map((point) => distance(corner, point))));
        }
      }
    }
    return found;
  }

  /** The corners of a line of text, less the empty strips above and below its letters. */
  function inked({ x, y, width, height }, move = (x, y) => ({ x, y })) {
    const [top, bottom] = [y + 0.2 * height, y + 0.8 * height];
    return [move(x, top), move(x + width, top), move(x + width, bottom), move(x, bottom)];
  }

  /** Each piece of text in a stage, with the boxes that it must stay inside. */
  function texts(stage) {
    const found = [];
    for (const text of all(stage, "svg text")) {
      if (!text.textContent.trim() || !text.checkVisibility({ opacityProperty: true })) continue;
      const corners = inked(text.getBBox(), (x, y) => onScreen(text, x, y));
      const still = text.closest(".lp-plot").querySelector(".lp-still");
      const box = text.closest(".textpoint") ? plotArea(still) : still.getBoundingClientRect();
      found.push({ words: text.textContent, corners, boxes: [box], frame: text.closest(".lp-scrolls") });
    }
    const walker = document.createTreeWalker(stage, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const { parentElement: parent, data: words } = walker.currentNode;
      if (!words.trim() || parent.closest("svg, .lp-scrolls, .lp-tip") || !parent.checkVisibility()) continue;
      const boxes = [parent.closest(".lp-chart, .lp-slider, .lp-stage").getBoundingClientRect()];
      for (let outer = parent; outer !== stage; outer = outer.parentElement) {
        if (getComputedStyle(outer).overflowX !== "visible") boxes.push(outer.getBoundingClientRect());
      }
      const range = new Range();
      range.selectNode(walker.currentNode);
      for (const line of range.getClientRects()) found.push({ words, corners: inked(line), boxes, frame: null });
    }
    return found;
  }

  function extentOf(corners) {
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    return { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
  }

  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

  /** Two rectangles, however turned, overlap unless a side of one parts them. */
  function overlap(a, b) {
    return [a, b].flatMap(([p, q, r]) => [[p, q], [q, r]]).every(([from, to]) => {
      const length = Math.hypot(to.x - from.x, to.y - from.y);
      const along = ({ x, y }) => (x * (to.x - from.x) + y * (to.y - from.y)) / length;
      const [first, second] = [a.map(along), b.map(along)];
      return Math.min(Math.max(...first), Math.max(...second)) - Math.max(Math.min(...first), Math.min(...second)) >
        0.5;
    });
  }

  function textFaults(stage) {
    const found = texts(stage).map((text) => ({ ...text, extent: extentOf(text.corners) }));
    const clipped = found.filter(({ corners, boxes }) =>
      boxes.some((box) => corners.some((c) => !holds(box, c, NEAR)))
    );
    const overprinted = found.flatMap((a, place) =>
      found.slice(place + 1)
        .filter((b) => a.frame === b.frame && meet(a.extent, b.extent) && overlap(a.corners, b.corners))
        .map((b) => `“${a.words}” overprints “${b.words}”`)
    );
    return [...clipped.map(({ words }) => `“${words}” is clipped`), ...overprinted.slice(0, 5)];
  }

  function chartFaults(chart, tally) {
    const name = `“${chart.querySelector("strong").textContent}”`;
    const still = chart.querySelector(".lp-still");
    if (!still._fullLayout) return [`${name} is not drawn`];
    const flat = !still._fullLayout.scene;
    const area = flat ? plotArea(still) : still.getBoundingClientRect();
    const faults = area.height < LEAST_HEIGHT ? [`${name} is ${Math.round(area.height)} px high`] : [];
    for (const layer of flat ? [still, chart.querySelector(".lp-moving")] : []) {
      const found = misses(layer, ruler(still), area);
      const worst = Math.max(0, ...found);
      tally.marks += found.length;
      if (!(worst <= NEAR)) faults.push(`${name}: a mark of ${layer.classList[0]} is ${worst.toFixed(1)} px off`);
    }
    return faults;
  }

  /** All that is wrong with the page's stages, and how many marks were measured. */
  function survey() {
    const tally = { marks: 0 };
    const main = document.querySelector("[data-testid=stMain]");
    const faults = [
      ...shown(".lp-chart").flatMap((chart) => chartFaults(chart, tally)),
      ...shown(".lp-stage").flatMap(textFaults),
    ];
    if (main.scrollWidth > main.clientWidth) faults.push("the page scrolls sideways");
    return { faults, ...tally };
  }

  /** Resolves once every plot is drawn at the size of its box, and nothing has moved for some frames. */
  async function atRest() {
    let before;
    for (let calm = 0; calm < 3;) {
      await new Promise(requestAnimationFrame);
      const plots = shown(".lp-still");
      const drawn = plots.every(({ _fullLayout: full, clientWidth, clientHeight }) =>
        full?.width === clientWidth && full?.height === clientHeight
      );
      const now = JSON.stringify(all(document, ".lp-still, .stSidebar").map((node) => node.getBoundingClientRect()));
      const sliding = document.getAnimations().some((move) => move.effect.target.matches(".stSidebar"));
      calm = drawn && !sliding && now === before ? calm + 1 : 0;
      before = now;
    }
    return true;
  }

  return { ruler, survey, atRest };
})();
