// Text only ever enters the page as textContent, so a user's words stay words.

export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name in node) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export function setText(node, text = "") {
  if (node.textContent !== text) node.textContent = text;
}

/** Keep one widget for each named description, in order, inside `parent`, and bring each up to date. */
export function reconcile(widgets, descriptions, parent, create) {
  const names = descriptions.map((description) => description.name);
  for (const [name, widget] of widgets) {
    if (names.includes(name)) continue;
    widget.destroy?.();
    widget.node.remove();
    widgets.delete(name);
  }
  return descriptions.map((description, place) => {
    if (!widgets.has(description.name)) widgets.set(description.name, create(description));
    const widget = widgets.get(description.name);
    if (parent.children[place] !== widget.node) parent.insertBefore(widget.node, parent.children[place] ?? null);
    widget.update(description);
    return widget;
  });
}

/** A box that scrolls must be within the keyboard's reach. */
export function setScrolling(node, scrolls) {
  node.classList.toggle("lp-scrolls", scrolls);
  if (scrolls) node.tabIndex = 0;
  else node.removeAttribute("tabindex");
}
