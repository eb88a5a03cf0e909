// A button that goes when it is pressed would drop the keyboard's focus to the top of the page.
// The focus passes to a button of the same name in its place, or else to the part of the page that held it.

if (!window.keepsFocus) {
  window.keepsFocus = true;
  let watch;

  const passOn = (name, holders) => {
    const holder = holders.find((node) => node.isConnected && node.checkVisibility());
    const buttons = [...holder.querySelectorAll("button:enabled")];
    const twins = buttons.filter((button) => button.textContent === name && button.checkVisibility());
    if (twins.length === 1) return twins[0].focus({ preventScroll: true });
    if (!holder.hasAttribute("tabindex")) {
      holder.tabIndex = -1;
      holder.classList.add("lp-holds-focus");
    }
    holder.focus({ preventScroll: true });
  };

  addEventListener("focusin", ({ target }) => {
    clearInterval(watch);
    if (!target.matches?.("button, .lp-holds-focus")) return;
    const name = target.textContent;
    const holders = [];
    for (let node = target.parentElement; node; node = node.parentElement) holders.push(node);
    // No event tells of a focused element's removal, and an observer of the whole page would slow playback.
    watch = setInterval(() => {
      const usable = target.isConnected && !target.disabled && target.checkVisibility();
      if (usable && document.activeElement === target) return;
      clearInterval(watch);
      if (!usable && [document.body, target].includes(document.activeElement)) passOn(name, holders);
    }, 100);
  });
}
