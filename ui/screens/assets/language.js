// Declares the page's language, and covers the words that Streamlit draws itself, for which it has no setting.

{
  const { language, words } = document.currentScript.dataset;
  document.documentElement.lang = language;

  const places = Object.entries(JSON.parse(words)).map(([selector, pairs]) => [
    selector,
    pairs.map(([english, own]) => {
      const pattern = english.replace(/[.+/()]/g, "\\$&").replace("{x}", "(.+)");
      return [new RegExp(`^${pattern}$`), own.replace("{x}", "$$1")];
    }),
  ]);

  const cover = window.covered ??= { nodes: new Map(), observer: null };
  cover.observer?.disconnect();
  for (const [node, { english, own }] of cover.nodes) if (node.nodeValue === own) node.nodeValue = english;
  cover.nodes.clear();

  // React keeps its nodes, so only their values may change.
  const coverNode = (node, pairs) => {
    const english = node?.nodeValue;
    const pair = english && cover.nodes.get(node)?.own !== english && pairs.find(([pattern]) => pattern.test(english));
    if (!pair) return;
    node.nodeValue = english.replace(...pair);
    cover.nodes.set(node, { english, own: node.nodeValue });
  };

  const coverAll = () => {
    for (const node of cover.nodes.keys()) if (!(node.ownerElement ?? node).isConnected) cover.nodes.delete(node);
    for (const [selector, pairs] of places) {
      for (const element of document.querySelectorAll(`:is(${selector}), :is(${selector}) *`)) {
        const { placeholder, "aria-label": label } = element.attributes;
        for (const node of [...element.childNodes, placeholder, label]) coverNode(node, pairs);
      }
    }
  };

  if (places.length) {
    const isStreamlits = ({ target }) =>
      !(target.parentElement ?? target).closest?.('[data-testid^="stBidiComponent"]');
    cover.observer = new MutationObserver((changes) => changes.some(isStreamlits) && coverAll());
    const attributeFilter = ["placeholder", "aria-label"];
    cover.observer.observe(document.body, { childList: true, characterData: true, attributeFilter, subtree: true });
    coverAll();
  }
}
