// The words on the stage's own buttons. Python sends them, in the visitor's language.

let words = {};

function relabel(node) {
  const { label = "", meaning } = words[node.dataset.word] ?? {};
  node.ariaLabel = label;
  if (meaning) node.dataset.meaning = meaning;
}

/** Give a control the name that `key` stands for, now and in any later language. */
export function named(node, key) {
  if (node.dataset.word === key) return node;
  node.dataset.word = key;
  relabel(node);
  return node;
}

export function speak(sent, root) {
  words = sent;
  root.querySelectorAll("[data-word]").forEach(relabel);
}

export const word = (key) => words[key]?.label ?? "";
