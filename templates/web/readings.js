/* Template edition 2 */
// Shows beside each box how the server reads it. It follows fields.js and unsent.js.

const page = document.getElementById("hand-in").dataset;
const MAX_LENGTH = 20000;
const readings = new Map();

for (const [item, [field]] of items) {
  if (isTick(field)) continue;
  const shown = Object.assign(document.createElement("div"), { id: `reading-${item}`, className: "reading" });
  field.closest(".answer").after(shown);
  field.maxLength = MAX_LENGTH;
  field.setAttribute("aria-describedby", `${field.getAttribute("aria-describedby")} ${shown.id}`);
  readings.set(item, shown);
}

// The server has escaped whatever the student wrote.
function showReading(item, { html, readable }) {
  const shown = readings.get(item);
  if (!shown) return;
  const [field] = items.get(item);
  shown.innerHTML = html;
  shown.className = readable ? "reading" : "reading unreadable";
  field.setAttribute("aria-invalid", String(!readable));
  if (field === document.activeElement) document.getElementById("spoken").textContent = shown.textContent;
}

// Says that an answer is late, or that an earlier one counts in its place.
function showNote(item, note) {
  const box = readings.get(item) ?? items.get(item)[0].closest(".options");
  if (box.nextElementSibling?.className === "late") box.nextElementSibling.remove();
  if (note) box.after(Object.assign(document.createElement("p"), { className: "late", textContent: note }));
}

const fadeReading = (item) => readings.get(item)?.classList.add("stale");

const post = (address, body) => postJson(address, page.proof, body);
