// The tabs' names wait at the foot of the screen while the tabs are further down. Choosing one goes there.

if (!window.lpTabBar) {
  window.lpTabBar = true;
  const follow = ({ target }) => {
    const bar = target.closest?.('.st-key-details [role="tablist"]');
    const panel = bar && [...bar.parentElement.children].find((node) => node !== bar && node.checkVisibility());
    const top = panel?.getBoundingClientRect().top;
    if (!(top > innerHeight - 120)) return; // or its first lines are in sight
    const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : "smooth";
    bar.closest('[data-testid="stMain"]').scrollBy({ top: top - innerHeight / 3, behavior });
  };
  for (const type of ["click", "keyup"]) addEventListener(type, follow, { capture: true });
}
