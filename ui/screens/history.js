// A page's bare address and the same address with its settings are one step of the history, not two.
// Streamlit can only push.
window.pushEntry ??= history.pushState.bind(history);
history.pushState = (state, title, url) => {
  const bare = new URL(url, location.href).pathname === location.pathname && !location.search.includes("data=");
  return bare ? history.replaceState(state, title, url) : window.pushEntry(state, title, url);
};
