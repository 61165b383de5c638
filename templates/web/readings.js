// Shows beside each box how the server reads it. It follows fields.js.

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

const fadeReading = (item) => readings.get(item)?.classList.add("stale");

function post(address, body) {
  return fetch(address, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Proof": page.proof },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(10000),
  });
}
