// Keeps the course's progress in local storage, and keeps the lesson's card in step with the stage. See progress.py.

const KEY = "lp-course";

/** A browser may forbid storage, or hold something else under the key. The course then lasts for the visit. */
function withStorage(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

const read = () => withStorage(() => JSON.parse(localStorage.getItem(KEY)));

const isUnheard = ({ sent, heard }) => sent && sent.turn !== heard;

/** Python must have heard all that is stored, by an earlier visit or another tab, before any of it is written over. */
function exchange(state, kept) {
  const stored = read();
  if (stored && JSON.stringify(stored) !== state.known) {
    state.known = JSON.stringify(stored);
    state.sent = { ...stored, turn: Date.now() };
    state.send(state.sent);
  } else if (kept && !isUnheard(state)) {
    state.known = JSON.stringify({ latest: kept.name, lessons: { ...stored?.lessons, [kept.name]: kept.entry } });
    withStorage(() => localStorage.setItem(KEY, state.known));
  }
}

/** Streamlit redraws the card only when the whole page runs, which a drag never causes. */
function showGoal({ step, state, label, now }) {
  const box = document.querySelector(`.lp-goal[data-step="${step}"]`);
  if (!box) return;
  box.dataset.state = state;
  for (const [part, text] of [[".lp-goal-label", label], [".lp-goal-now", now]]) {
    const node = box.querySelector(part);
    if (text !== undefined && node.textContent !== text) node.textContent = text;
  }
}

/** The button that was pressed lies below the words that it has brought, or has gone. */
function focusOnView(view, tries = 20) {
  const words = document.querySelector(`.st-key-lesson [data-view="${CSS.escape(view)}"]`);
  if (words) words.focus();
  else if (tries) setTimeout(() => focusOnView(view, tries - 1), 50);
}

export default function ({ data, setStateValue }) {
  if (!window.course) {
    addEventListener("lp-lesson", ({ detail }) => {
      if (detail.goal) showGoal(detail.goal);
      exchange(window.course, detail.kept);
    });
    addEventListener("storage", () => document.querySelector(".st-key-gallery") && exchange(window.course));
  }
  if (window.course?.token !== data.course) window.course = { token: data.course };
  const state = window.course;
  Object.assign(state, { heard: data.heard, send: (stored) => setStateValue("stored", stored) });
  if (data.wipe) withStorage(() => localStorage.removeItem(KEY));
  if (isUnheard(state)) state.send(state.sent); // a change of page can lose it
  exchange(state, data.kept);
  if (data.view && state.view && data.view !== state.view && navigator.userActivation?.isActive) focusOnView(data.view);
  state.view = data.view;
}
