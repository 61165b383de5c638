/* Template edition 2 */
// Asks how each practice answer is read, and for the marks. It follows readings.js.
//
// The server records nothing, so the tab keeps the answers. The marks have an address of their own, which
// lets a reload show them again and Back return to the boxes.

const MARKED = "#marked";
const timers = new Map();
const key = `autograder-practice:${page.student}:${location.pathname}`;
const kept = (action) => stored(action, "sessionStorage");
const [question, marked, markButton] = ["question", "marked", "mark"].map((id) => document.getElementById(id));

async function ask(item) {
  const text = read(items.get(item));
  const response = await post(page.read, { answers: { [item]: text } }).catch(() => null);
  if (response?.ok && text === read(items.get(item))) showReading(item, (await response.json())[item]);
}

async function show() {
  let [html, trouble] = ["", ""];
  if (location.hash === MARKED) {
    const response = await post(page.mark, { answers: answers() }).catch(() => null);
    if (response?.ok) html = (await response.json()).html;
    else trouble = (await response?.text()) ?? "No connection. Your answers are kept, so try again.";
  }
  if (location.hash !== MARKED) html = "";
  document.getElementById("alert").textContent = trouble;
  marked.innerHTML = html;
  question.hidden = markButton.hidden = Boolean(html);
  if (html) marked.focus({ preventScroll: true }), scrollTo(0, 0);
}

onEdit(([{ name }]) => {
  kept((storage) => storage.setItem(key, JSON.stringify(answers())));
  if (!readings.has(name)) return;
  fadeReading(name);
  clearTimeout(timers.get(name));
  timers.set(name, setTimeout(ask, 400, name));
});

markButton.addEventListener("click", () => (location.hash === MARKED ? show() : (location.hash = MARKED)));
window.addEventListener("hashchange", show);

question.querySelector("section").append(document.getElementById("hints")?.content ?? "");
for (const [item, text] of Object.entries(kept((storage) => JSON.parse(storage.getItem(key))) ?? {})) {
  if (items.has(item)) write(items.get(item), text);
  if (text && readings.has(item)) ask(item);
}
show();
