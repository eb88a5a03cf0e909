// Keeps a tab's ticket over a reload, and wakes the page when its connection comes back. See reloads.py.

export default function ({ data, setTriggerValue }) {
  const held = sessionStorage.getItem("lp-ticket");
  if (data.ticket) sessionStorage.setItem("lp-ticket", data.ticket);
  else if (held === data.heard) sessionStorage.removeItem("lp-ticket");
  else if (held && !window.ticketChecked) setTriggerValue("held", held);
  // After a server restart Streamlit leaves an untouched page as it is, with no session behind its controls.
  window.rerun = () => setTriggerValue("reconnected", true);
  if (!window.ticketChecked) {
    const app = document.querySelector("[data-test-connection-state]");
    const watcher = new MutationObserver(() => {
      if (app.dataset.testConnectionState === "CONNECTED") window.rerun();
    });
    watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
  }
  window.ticketChecked = true;
}
