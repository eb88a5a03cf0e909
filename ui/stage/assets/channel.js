// Messages to Python: one in flight at a time, and the newest value wins.

const LOST = 4000; // ms after which a reply is given up on
const REST = 200; // ms without input after which the hand has come to rest
const LEISURE = 3000; // ms of rest after which a tab is filled though it is out of sight
const TURN = "turn"; // see ui/server/line.py

/** Only the first tab may be emptied. Another was opened on purpose, and may hold what the visitor has typed. */
function canTabWait() {
  const first = document.querySelector(".st-key-details [role=tab]");
  return first?.ariaSelected === "true" && first.getBoundingClientRect().bottom > innerHeight - 24;
}

export class Channel {
  constructor(describe, deliver) {
    this.describe = describe; // what else each message should say
    this.deliver = deliver; // takes an answer that came directly
    this.seq = Date.now(); // a remounted stage must not repeat an earlier number
    this.waiting = null;
    this.flying = null;
    this.lastInput = 0;
    this.holding = false;
    this.turn = null; // "asked" or "given"
    this.owed = false; // the open tab has been left empty
    this.ending = new AbortController();
  }

  /** Report slider values and pointer events. `settle` says that no more will follow. */
  input({ values = {}, pointer, settle = false, aside = false }) {
    this.waiting ??= {};
    const message = this.waiting;
    message.values = { ...message.values, ...values };
    message.settle = settle;
    message.aside ||= aside;
    if (this.turn === "given") this.turn = null;
    if (pointer) {
      const earlier = (message.pointer ?? []).filter((event) => event.phase !== "move" || pointer.phase !== "move");
      message.pointer = [...earlier, pointer];
    }
    this.lastInput = performance.now();
    this.flush();
  }

  request(extra = {}) {
    this.waiting = { ...this.waiting, ...extra };
    this.flush();
  }

  hold(holding) {
    this.holding = holding;
    this.lastInput = performance.now();
    this.follow();
  }

  /** Is a value for this control still on its way? Then Python's is out of date. */
  pending(name) {
    return [this.waiting, this.flying].some((message) => name in (message?.values ?? {}));
  }

  get busy() {
    return Boolean(this.waiting || this.flying);
  }

  /** Take in Python's content. Returns the message that it answers, and whether it is the newest content. */
  receive(data) {
    const answered = this.flying?.seq === data.ack ? this.flying : null;
    if (answered) {
      this.flying = null;
      clearTimeout(this.timeout);
    }
    // An answer can be overtaken by one that came the other way. A new line means a new session.
    const newest = (data.line && data.line !== this.line) || !(data.revision <= this.data?.revision);
    if (data.line && (data.line !== this.line || this.socket.readyState === WebSocket.CLOSED)) this.connect(data.line);
    this.line = data.line ?? this.line;
    if (data.line) this.owed = Boolean(answered?.below);
    if (newest) this.data = data;
    return { answered, newest };
  }

  /** Send what is waiting; else ask for the next slice of work, or say that the hand has come to rest. */
  follow() {
    clearTimeout(this.resting);
    if (this.flying || this.closed) return;
    const rested = performance.now() - this.lastInput;
    const mayWait = rested >= REST && rested < LEISURE && canTabWait(); // it costs a layout, so never in a drag
    const wait = (this.data.settled && mayWait ? LEISURE : REST) - rested;
    const unsettled = (!this.data.settled || this.owed) && !this.holding;
    if (this.waiting) this.flush();
    else if (unsettled && wait <= 0 && this.takeTurn()) this.request({ settle: true, below: mayWait });
    else if (this.data.more) this.request();
    else if (unsettled && wait > 0) this.resting = setTimeout(() => this.follow(), wait);
    else if (this.data.charts?.some((chart) => chart.lags)) this.resting = setTimeout(() => this.request(), REST);
  }

  /** A busy server says when it has time for the rest of the page. Returns whether it has now. */
  takeTurn() {
    if (this.socket?.readyState !== WebSocket.OPEN || this.turn === "given") {
      this.turn = null;
      return true;
    }
    if (!this.turn) this.socket.send(TURN);
    this.turn = "asked";
    return false;
  }

  flush() {
    if (this.flying || !this.waiting || this.closed) return;
    clearTimeout(this.resting);
    this.flying = { ...this.waiting, ...this.describe(), seq: ++this.seq };
    this.waiting = null;
    if (this.closed) return;
    const message = this.flying;
    this.direct = this.socket?.readyState === WebSocket.OPEN && !message.settle;
    if (this.direct) this.socket.send(JSON.stringify(message));
    else this.throughStreamlit(message);
  }

  /** Open the direct line. Without it everything still works, through Streamlit. */
  connect(line) {
    if (!this.socket) {
      const listening = { capture: true, passive: true, signal: this.ending.signal };
      for (const type of ["scroll", "resize"]) addEventListener(type, () => this.owed && this.follow(), listening);
    }
    this.socket?.close();
    this.turn = null;
    this.socket = new WebSocket(new URL(line, location.href).href.replace(/^http/, "ws"));
    const giveUp = () => {
      if (this.direct && this.flying) this.throughStreamlit(this.flying);
      else this.follow();
    };
    this.socket.onmessage = ({ data }) => {
      if (data === TURN) {
        this.turn = "given";
        this.follow();
      } else if (data) this.deliver(JSON.parse(data));
      else giveUp();
    };
    this.socket.onclose = giveUp;
  }

  throughStreamlit(message) {
    if (this.closed) return;
    this.direct = false;
    this.post("message", message);
    this.timeout = setTimeout(() => {
      // Values can safely be sent twice. A click cannot.
      this.flying = null;
      const values = { ...message.values, ...this.waiting?.values };
      this.request({ frames: message.frames, aside: message.aside || this.waiting?.aside, values });
    }, LOST);
  }

  close() {
    this.closed = true;
    this.ending.abort();
    this.socket?.close();
    clearTimeout(this.timeout);
  }
}
