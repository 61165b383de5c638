/* Template edition 2 */
// Saves answers to the server as they are typed. It follows readings.js, and checks.js starts it.
//
// An edit waits in the browser's storage until the server has confirmed it, so it outlives a reload and a
// dropped connection. Each carries the time at which it was made, and for each box the latest one wins,
// whichever tab it is from and whenever it arrives.

const PAUSE = 500, LONGEST_WAIT = 2000, RETRY = 3000, POLL = 20000, LAST_SECONDS = 10000, WARNING = 300000;
const element = (id) => document.getElementById(id);
const dialog = document.querySelector("dialog");
const unsaved = new Map();
const confirmed = new Map();
let state = JSON.parse(page.state);
const sheet = state.sheet;
let offset, timer, waitingSince, trouble = "", leaving = false, queue = Promise.resolve();

const serverTime = () => Date.now() + offset;
const until = (time) => (time ? time - serverTime() : Infinity);
// The page locks by its own clock, also while it can't ask the server.
const isOpen = () => state.open && until(state.ends) > 0;
const keyOf = (item) => unsentKey(page.student, items.get(item)[0].closest("section").dataset.code, item);
const latest = (item) => Math.max(unsaved.get(item)?.edited ?? 0, confirmed.get(item)?.edited ?? 0);
const storedEdit = (item) => stored((storage) => JSON.parse(storage.getItem(keyOf(item))));

function adoptStored() {
  for (const [item, fields] of items) {
    const edit = storedEdit(item);
    if (!(edit?.edited > latest(item)) || isFinished(item)) continue;
    unsaved.set(item, edit);
    write(fields, edit.text);
    fadeReading(item);
  }
}

function forget(item) {
  stored((storage) => storage.removeItem(keyOf(item)));
  if (unsaved.delete(item)) write(items.get(item), confirmed.get(item)?.text ?? "");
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
    showNote(item, box.note);
  }
  showProblems(news.problems);
}

// Returns the server's news, if it answered.
async function exchange(address = page.save, more = { edits: inBatches(unsaved).next().value }) {
  clearTimeout(timer);
  waitingSince = undefined;
  let news;
  try {
    const response = await post(address, { sheet, seen: state.seen, checked: state.checked, ...more });
    if (response.ok || response.status === 409) {
      trouble = "";
      news = await response.json();
      if (news.open && news.sheet !== sheet) return go(location.href);
      apply(news);
      if (!news.open) return await sendUnsent(page.unsent, page.proof, unsaved).then(() => go(page.receipt));
    } else {
      trouble = response.status === 403 ? "You are signed out. Open your link in another tab to go on saving."
        : "The server is not taking answers just now. Keep this page open: it will go on trying.";
    }
  } catch {
    trouble = "No connection. Keep working, with this page open: your answers are sent when it is back.";
  }
  report();
  schedule(trouble ? RETRY : !unsaved.size ? POLL : isEnding() ? 0 : PAUSE);
  return news;
}

// One request at a time.
const sync = (...request) => (queue = queue.then(() => !leaving && exchange(...request)));
const isEnding = () => [state.deadline, state.ends].some((end) => until(end) > 0 && until(end) < LAST_SECONDS);

// The server is also asked just after the deadline and the end, since either changes what it says.
function schedule(delay) {
  const changes = [state.deadline, state.ends].map(until).filter((left) => left > -300);
  clearTimeout(timer);
  timer = setTimeout(() => sync(), Math.min(delay, ...changes.map((left) => left + 300), isOpen() ? POLL : RETRY));
}

function go(address) {
  leaving = true;
  address === location.href ? location.reload() : location.replace(address);
}

function say(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function onClock(left) {
  const seconds = Math.max(0, Math.floor(left / 1000));
  return seconds < 86400 ? new Date(seconds * 1000).toISOString().slice(seconds < 3600 ? 14 : 11, 19) : "";
}

function reportTime() {
  const [due, left] = [until(state.deadline), until(state.ends)];
  const isDueFirst = due > 0 && due < left;
  const shown = onClock(isDueFirst ? due : left);
  say("clock", !shown || !isOpen() ? "" : isDueFirst ? `Due in ${shown}` : `${shown} left`);
  const isPast = due <= 0 && state.ends > state.deadline && page.lateRule;
  say("late", !isOpen() ? "" : state.late || (isPast ? `The deadline has passed. ${page.lateRule}` : isDueFirst && due < WARNING ? page.lateRule : ""));
  return left > WARNING - 15000 && left < WARNING ? "Less than five minutes are left." : "";
}

function report() {
  const [warning, open] = [reportTime(), isOpen()];
  const missed = unsaved.size ? " The marked answers did not arrive in time. They go to your instructor once this page, or your receipt, is open with a connection." : "";
  say("count", `${countAnswered()} of ${items.size} answered.`);
  say("saving", !unsaved.size ? "Saved." : trouble || !open ? `${unsaved.size} not saved.` : "Saving…");
  say("alert", open ? trouble || warning : `Answering has ended.${missed}`);
  for (const [item, fields] of items) {
    for (const field of fields) field.disabled = !open || isFinished(item);
    if (!open && unsaved.has(item)) showNote(item, "This did not arrive in time.");
  }
  for (const button of document.querySelectorAll("#finish, .check button")) button.disabled = !open;
  if (!open) dialog.close();
  showVerdicts();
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
  const late = document.querySelectorAll("main .late").length;
  const which = late ? ` ${late === 1 ? "One answer is" : `${late} answers are`} late: the note below each says what counts.` : "";
  say("summary", `You have answered ${countAnswered()} of ${items.size}${doubts}. ${state.late}${which}`);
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
window.addEventListener("online", () => sync());
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.addEventListener("visibilitychange", () => sync());
window.addEventListener("beforeunload", (event) => {
  if (unsaved.size && isOpen() && !leaving) event.preventDefault();
});

function begin() {
  apply(state);
  adoptStored();
  report();
  setInterval(report, 1000);
  schedule(unsaved.size ? 0 : POLL);
}
