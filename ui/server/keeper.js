// Keeps a tab's ticket over a reload or a sleep, says when the tab closes, and wakes the page when its connection
// comes back. See reloads.py.

const KEY = "lp-visit";

function watchPage() {
  // After a server restart Streamlit leaves an untouched page as it is, with no session behind its controls.
  const app = document.querySelector("[data-test-connection-state]");
  const watcher = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") window.rerun();
  });
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
  addEventListener("pagehide", () => navigator.sendBeacon(window.farewell));
}

export default function ({ data, setTriggerValue }) {
  const held = JSON.parse(sessionStorage.getItem(KEY));
  // A link or a typed address starts afresh, but for the visitor's own data.
  const resumed = window.ticketChecked || performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  if (held && ![data.ticket, data.heard].includes(held.ticket) && (held.own || resumed)) {
    window.claim = window.claim?.ticket === held.ticket ? window.claim : { ticket: held.ticket, resumed };
    setTriggerValue("held", window.claim);
  } else {
    window.claim = null;
    sessionStorage.setItem(KEY, JSON.stringify({ ticket: data.ticket, own: data.own }));
  }
  window.farewell = new URL(data.farewell, location.href);
  window.rerun = () => setTriggerValue("reconnected", true);
  if (!window.ticketChecked) watchPage();
  window.ticketChecked = true;
}
