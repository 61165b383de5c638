// Saves answers to the server as they are typed. It follows readings.js.
//
// An edit waits in the browser's storage until the server has confirmed it, so it outlives a reload and a
// dropped connection. Each carries the time at which it was made, and for each box the latest one wins,
// whichever tab it is from and whenever it arrives.

const PAUSE = 500, LONGEST_WAIT = 2000, RETRY = 3000, POLL = 20000, LAST_SECONDS = 10000, MAX_BATCH = 30000;
const element = (id) => document.getElementById(id);
const dialog = document.querySelector("dialog");
const unsaved = new Map();
const confirmed = new Map();
let state = JSON.parse(page.state);
const sheet = state.sheet;
let offset, timer, waitingSince, trouble = "", leaving = false, queue = Promise.resolve();

const serverTime = () => Date.now() + offset;
const keyOf = (item) => `autograder-unsaved:${page.student}:${items.get(item)[0].closest("section").dataset.code}:${item}`;
const latest = (item) => Math.max(unsaved.get(item)?.edited ?? 0, confirmed.get(item)?.edited ?? 0);

function stored(action) {
  try {
    return action(window.localStorage);
  } catch {
    return null; // Edits then wait in this page alone.
  }
}

const storedEdit = (item) => stored((storage) => JSON.parse(storage.getItem(keyOf(item))));

function adoptStored() {
  for (const [item, fields] of items) {
    const edit = storedEdit(item);
    if (!(edit?.edited > latest(item))) continue;
    unsaved.set(item, edit);
    write(fields, edit.text);
    fadeReading(item);
  }
}

function apply(news) {
  state = news;
  offset = news.now - Date.now();
  for (const [item, box] of Object.entries(news.boxes)) {
    if (!items.has(item)) continue;
    confirmed.set(item, box);
    if (storedEdit(item)?.edited <= box.edited) stored((storage) => storage.removeItem(keyOf(item)));
    if (unsaved.get(item)?.edited > box.edited) continue;
    unsaved.delete(item);
    write(items.get(item), box.text);
    showReading(item, box.reading);
  }
}

function batch() {
  const edits = {};
  let size = 0;
  for (const [item, { text, edited }] of unsaved) {
    if ((size += text.length) > MAX_BATCH) break;
    edits[item] = [text.toWellFormed?.() ?? text, edited];
  }
  return edits;
}

async function exchange() {
  clearTimeout(timer);
  waitingSince = undefined;
  try {
    const response = await post(page.save, { sheet, seen: state.seen, edits: batch() });
    if (response.ok || response.status === 409) {
      trouble = "";
      const news = await response.json();
      if (news.open && news.sheet !== sheet) return go(location.href);
      apply(news);
    } else {
      trouble = response.status === 403 ? "You are signed out. Open your link in another tab to go on saving."
        : "The server is not taking answers just now. Keep this page open: it will go on trying.";
    }
  } catch {
    trouble = "No connection. Keep working, with this page open: your answers are sent when it is back.";
  }
  if (!state.open && !unsaved.size) return go(page.receipt);
  report();
  const untilEnd = state.ends ? Math.max(state.ends - serverTime() + 300, 1000) : POLL;
  const pause = isEnding() ? 0 : PAUSE;
  schedule(!state.open ? POLL : trouble ? Math.min(RETRY, untilEnd) : unsaved.size ? pause : Math.min(POLL, untilEnd));
}

// One request at a time.
const sync = () => (queue = queue.then(() => leaving || exchange()));
const isEnding = () => [state.deadline, state.ends].some((end) => end > serverTime() && end < serverTime() + LAST_SECONDS);

function schedule(delay) {
  clearTimeout(timer);
  timer = setTimeout(sync, delay);
}

function go(address) {
  leaving = true;
  address === location.href ? location.reload() : location.replace(address);
}

function say(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function report() {
  say("count", `${countAnswered()} of ${items.size} answered.`);
  say("saving", !unsaved.size ? "Saved." : trouble || !state.open ? `${unsaved.size} not saved.` : "Saving…");
  const ended = `Answering has ended. ${unsaved.size} of your last changes came too late; all that was saved before counts.`;
  const left = state.ends ? state.ends - serverTime() : Infinity;
  const warning = left > 285000 && left < 300000 ? "Less than five minutes are left." : "";
  say("alert", state.open ? trouble || warning : ended);
  const seconds = Math.max(0, Math.floor(left / 1000));
  const shown = seconds < 86400 ? new Date(seconds * 1000).toISOString().slice(seconds < 3600 ? 14 : 11, 19) : "";
  say("clock", shown && state.open ? `${shown} left` : "");
  for (const field of [...items.values(), element("finish")].flat()) field.disabled = !state.open;
}

onEdit((fields) => {
  const item = fields[0].name;
  const edit = { text: read(fields), edited: Math.max(Math.round(serverTime()), latest(item) + 1) };
  unsaved.set(item, edit);
  stored((storage) => storage.setItem(keyOf(item), JSON.stringify(edit)));
  fadeReading(item);
  report();
  waitingSince ??= Date.now();
  schedule(isEnding() ? 100 : Math.min(PAUSE, waitingSince + LONGEST_WAIT - Date.now()));
});

async function saveAll() {
  adoptStored();
  do await sync();
  while (unsaved.size && !trouble && state.open && !leaving);
  return !trouble && state.open && !leaving;
}

element("finish").addEventListener("click", async () => {
  if (!(await saveAll())) return;
  const unreadable = document.querySelectorAll(".reading.unreadable").length;
  const doubts = unreadable ? `, but ${unreadable} can't be read` : "";
  say("summary", `You have answered ${countAnswered()} of ${items.size}${doubts}.`);
  dialog.showModal();
});

element("confirmed").addEventListener("click", async (event) => {
  event.preventDefault();
  if (!(await saveAll())) return dialog.close();
  leaving = true;
  event.target.form.submit();
});

window.addEventListener("storage", ({ newValue }) => {
  adoptStored();
  report();
  // The other tab sends its own edit, and removes it from the storage once that is done.
  schedule(newValue === null ? 0 : RETRY);
});
window.addEventListener("online", sync);
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.addEventListener("visibilitychange", sync);
window.addEventListener("beforeunload", (event) => {
  if (unsaved.size && state.open && !leaving) event.preventDefault();
});

apply(state);
adoptStored();
report();
setInterval(report, 1000);
schedule(unsaved.size ? 0 : Math.min(POLL, state.ends ? state.ends - serverTime() + 300 : POLL));
