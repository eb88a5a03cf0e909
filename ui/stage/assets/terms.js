// Every term explains itself: on hover, on the keyboard's focus, or on a tap.

import { element, setText } from "./dom.js";

const LINGER = 350; // ms that a mouse rests on a term before it is explained
const READING = 4000; // ms that an explanation stays after a tap on a button, which was not a question
const GAP = 6; // px
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export function explain(node, meaning) {
  if ((node.dataset.meaning ?? "") === (meaning ?? "")) return;
  if (meaning) node.dataset.meaning = meaning;
  else delete node.dataset.meaning;
}

/** A row of terms is one stop for the Tab key, and the arrow keys move along it. Call it when the row has changed. */
export function lineUp(row) {
  const terms = [...row.children].filter((node) => node.dataset.meaning);
  const entry = terms.includes(document.activeElement) ? document.activeElement : terms[0];
  for (const node of terms) {
    const index = node === entry ? "0" : "-1";
    if (node.getAttribute("tabindex") !== index) node.setAttribute("tabindex", index);
  }
  row.onkeydown = (event) => {
    if (!(event.key in STEPS) || !terms.includes(event.target)) return;
    event.preventDefault();
    terms.at((terms.indexOf(event.target) + STEPS[event.key]) % terms.length).focus();
    lineUp(row);
  };
}

/** A slider's track stands for its label. */
function termOf(control) {
  if (control.type === "range") return control.closest(".lp-slider")?.querySelector("[data-meaning]");
  return control.closest("[data-meaning]");
}

let tips = 0;

export class Tip {
  node = element("div", { className: "lp-tip", role: "tooltip", popover: "manual", id: `lp-tip-${++tips}` });
  listening = new AbortController();

  constructor(stage) {
    stage.append(this.node);
    const on = (target, type, listener) =>
      target.addEventListener(type, listener, { capture: true, passive: true, signal: this.listening.signal });
    on(stage, "pointerover", ({ target, pointerType, buttons }) => {
      const term = target.closest("[data-meaning]");
      if (pointerType === "touch" || term === this.term) return;
      const reading = Boolean(this.term);
      this.hide();
      if (term && !buttons) this.timer = setTimeout(() => this.show(term), reading ? 0 : LINGER);
    });
    on(stage, "pointerleave", ({ target, pointerType }) => {
      if (target === stage && pointerType !== "touch") this.hide();
    });
    on(window, "pointerdown", ({ target }) => {
      this.closed = this.term?.contains(target) ? this.term : null;
      this.hide();
    });
    on(stage, "pointerup", ({ target, pointerType }) => {
      const term = target.closest("[data-meaning]");
      const acts = term?.matches("button");
      if (!term || (pointerType === "touch" ? term === this.closed : acts)) return;
      if (term.dataset.word) return; // a tap on an icon shows what it does
      this.show(term);
      if (acts) this.timer = setTimeout(() => this.hide(), READING);
    });
    on(stage, "focusin", ({ target }) => {
      if (!target.matches(":focus-visible")) return;
      // The browser may still have to scroll there.
      requestAnimationFrame(() => target === document.activeElement && this.show(termOf(target), target));
    });
    on(stage, "focusout", () => this.hide());
    on(window, "keydown", () => this.hide());
    on(window, "scroll", () => this.term && this.place());
  }

  show(term, described = term) {
    this.hide();
    if (!term?.dataset.meaning || !term.isConnected) return;
    Object.assign(this, { term, described });
    setText(this.node, term.dataset.meaning);
    described.setAttribute("aria-describedby", this.node.id);
    this.node.showPopover();
    this.place();
  }

  /** Above the term, where neither a finger nor the chart is; under it, where there is no room. */
  place() {
    const { left, top, bottom, width } = this.term.getBoundingClientRect();
    if (!width) return this.hide();
    const { offsetWidth, offsetHeight } = this.node;
    const above = top - GAP - offsetHeight;
    this.node.style.left = `${Math.max(GAP, Math.min(left, innerWidth - offsetWidth - GAP))}px`;
    this.node.style.top = `${above < GAP ? bottom + GAP : above}px`;
  }

  hide() {
    clearTimeout(this.timer);
    if (!this.term) return;
    this.described.removeAttribute("aria-describedby");
    this.term = null;
    if (this.node.isConnected) this.node.hidePopover();
  }

  destroy() {
    this.hide();
    this.listening.abort();
  }
}
