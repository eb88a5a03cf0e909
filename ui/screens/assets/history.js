// A page's bare address and the same address with its settings are one step of the history, not two.
// So are two addresses that differ only in their language. Streamlit can only push.
window.pushEntry ??= history.pushState.bind(history);
history.pushState = (state, title, url) => {
  const [from, to] = [new URL(location.href), new URL(url, location.href)];
  const relabelled = from.searchParams.get("lang") !== to.searchParams.get("lang");
  for (const address of [from, to]) address.searchParams.delete("lang");
  const same = to.pathname === from.pathname &&
    (!from.search.includes("data=") || (relabelled && from.search === to.search));
  return same ? history.replaceState(state, title, url) : window.pushEntry(state, title, url);
};
