// Asks how each practice answer is read. It follows readings.js.

const timers = new Map();

async function ask(item) {
  const text = read(items.get(item));
  const response = await post(page.read, { answers: { [item]: text } }).catch(() => null);
  if (response?.ok && text === read(items.get(item))) showReading(item, (await response.json())[item]);
}

onEdit(([{ name }]) => {
  if (!readings.has(name)) return;
  fadeReading(name);
  clearTimeout(timers.get(name));
  timers.set(name, setTimeout(ask, 400, name));
});

// Enter in a box would give the solution away before the student is done.
document.querySelector("main").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
});
