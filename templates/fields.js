/* Template edition 2 */
// Reads and writes the answer fields of a sheet, offline or on the server.
"use strict";

const items = new Map();
for (const field of document.querySelectorAll("section [name]")) {
  items.set(field.name, [...(items.get(field.name) ?? []), field]);
}

const isTick = (field) => field.type === "radio" || field.type === "checkbox";
const groupOf = (field) => items.get(field.name) ?? [field];

function read(fields) {
  if (!isTick(fields[0])) return fields[0].value;
  return fields.filter((field) => field.checked).map((field) => field.value).join(", ");
}

function write(fields, text) {
  for (const field of fields) {
    if (field.type === "radio") field.checked = text === field.value;
    else if (field.type === "checkbox") field.checked = text.split(", ").includes(field.value);
    else if (field.value !== text) field.value = text;
    field.dispatchEvent(new Event("written"));
  }
}

const answers = () => Object.fromEntries([...items].map(([item, fields]) => [item, read(fields)]));
const countAnswered = () => [...items.values()].filter((fields) => read(fields).trim()).length;

// Calls back with an item's fields whenever the student changes them.
function onEdit(callback) {
  document.querySelector("main").addEventListener("input", ({ target }) => {
    const fields = groupOf(target);
    if (target.type === "checkbox" && target.checked) {
      for (const other of fields) {
        if (other !== target && ("alone" in other.dataset || "alone" in target.dataset)) other.checked = false;
      }
    }
    callback(fields);
  });
}

// A chosen radio button can't be unchosen, so each group gets a button for that.
for (const fields of [...items.values()].filter(([field]) => field.type === "radio")) {
  const clear = Object.assign(document.createElement("button"), { type: "button", className: "clear", textContent: "Clear" });
  clear.addEventListener("click", () => {
    write(fields, "");
    fields[0].dispatchEvent(new Event("input", { bubbles: true }));
    fields[0].focus();
  });
  fields[0].closest(".options").append(clear);
}

// A box prints only what fits in it, so on paper its whole text stands in its place.
window.addEventListener("beforeprint", () => {
  for (const box of document.querySelectorAll(".answer :is(input, textarea):not([hidden])")) {
    if (box.nextElementSibling?.className === "printed") box.nextElementSibling.remove();
    if (box.value) box.after(Object.assign(document.createElement("span"), { className: "printed", textContent: box.value }));
  }
});

// Lets a student draw on a sketch's axes.
// The answer stays one text: a line of strokes, which rendering/sketches.py reads, and then any words.

for (const pad of document.querySelectorAll(".sketch")) {
  const [field, words] = [pad.querySelector("[name]"), pad.querySelector(".words")];
  const [ink, undo] = [pad.querySelector(".ink"), pad.querySelector("button")];
  const [MIN_STEP, MAX_POINTS] = [8, 1800]; // So that an answer stays within its 20,000 characters.
  let strokes = [];

  const paint = () => {
    ink.innerHTML = strokes.map((points) => `<polyline points="${points.join(" ")}"/>`).join("");
  };
  const store = () => {
    const drawn = strokes.map((points) => points.join(" ")).join(";");
    field.value = drawn ? `sketch: ${drawn}\n${words.value}` : words.value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    paint();
  };
  const restore = () => {
    const [line, drawn] = field.value.match(/^sketch: ([\d,; ]+)(?:\n|$)/) ?? ["", ""];
    strokes = drawn ? drawn.split(";").map((stroke) => stroke.split(" ").map((point) => point.split(",").map(Number))) : [];
    words.value = field.value.slice(line.length);
    paint();
  };
  const placeOf = ({ clientX, clientY }) => {
    const { left, top, width, height } = ink.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map((share) => Math.round(1000 * Math.min(1, Math.max(0, share))));
  };
  const hasRoom = () => strokes.flat().length < MAX_POINTS;

  ink.addEventListener("pointerdown", (event) => {
    if (field.disabled || event.button !== 0 || !hasRoom()) return;
    ink.setPointerCapture(event.pointerId);
    strokes.push([placeOf(event), placeOf(event)]); // Two points, so that a tap leaves a dot.
    paint();
  });
  ink.addEventListener("pointermove", (event) => {
    if (!ink.hasPointerCapture(event.pointerId) || !strokes.length || !hasRoom()) return;
    const [[x, y], [lastX, lastY]] = [placeOf(event), strokes.at(-1).at(-1)];
    if (Math.hypot(x - lastX, y - lastY) >= MIN_STEP) strokes.at(-1).push([x, y]);
    paint();
  });
  ink.addEventListener("lostpointercapture", store);
  undo.addEventListener("click", () => {
    strokes.pop();
    store();
  });
  words.addEventListener("input", (event) => {
    event.stopPropagation();
    store();
  });
  field.addEventListener("written", restore);
  new MutationObserver(() => (words.disabled = undo.disabled = field.disabled)).observe(field, { attributeFilter: ["disabled"] });
  restore();
}
