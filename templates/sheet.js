// Keeps each answer in the browser as it is typed, and saves them all as the file to hand in.
"use strict";

const FORMAT = "autograder-answers";
const sheet = document.getElementById("hand-in").dataset;
const statusLine = document.getElementById("status");
const identity = [...document.querySelectorAll(".identity input")];
const items = new Map();
for (const field of document.querySelectorAll("section [name]")) {
  items.set(field.name, [...(items.get(field.name) ?? []), field]);
}

const isTick = (field) => field.type === "radio" || field.type === "checkbox";
const groupOf = (field) => items.get(field.name) ?? [field];
// A key for each answer, so that two tabs never overwrite each other's work.
const keyOf = (field) => `${FORMAT}:${field.closest("section")?.dataset.code ?? sheet.sheet}:${field.name || field.id}`;
let remembers = true;

function read(fields) {
  if (!isTick(fields[0])) return fields[0].value;
  return fields.filter((field) => field.checked).map((field) => field.value).join(", ");
}

function write(fields, text) {
  for (const field of fields) {
    if (field.type === "radio") field.checked = text === field.value;
    else if (field.type === "checkbox") field.checked = text.split(", ").includes(field.value);
    else if (field.value !== text) field.value = text;
  }
}

function useStorage(action) {
  try {
    action(window.localStorage);
  } catch {
    remembers = false;
  }
}

const remember = (fields) => useStorage((storage) => storage.setItem(keyOf(fields[0]), read(fields)));

function report(news = "") {
  const answered = [...items.values()].filter((fields) => read(fields).trim()).length;
  const warning = remembers ? "" : "This browser forgets your answers on reload, so save often.";
  statusLine.textContent = `${answered} of ${items.size} answered. ${news || warning}`;
}

function restore() {
  for (const fields of [...items.values(), ...identity.map(groupOf)]) {
    useStorage((storage) => write(fields, storage.getItem(keyOf(fields[0])) ?? read(fields)));
  }
  report();
}

function save() {
  const [name, student] = identity.length ? identity.map((field) => field.value.trim()) : [sheet.name, sheet.student];
  if (!student && identity.length) {
    identity[1].focus();
    return report("Enter your student ID first.");
  }
  const answers = Object.fromEntries([...items].map(([item, fields]) => [item, read(fields)]));
  const { assessment, version } = sheet;
  const content = { format: FORMAT, assessment, sheet: sheet.sheet, version, student, name, answers };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(content, null, 1)], { type: "application/json" }));
  link.download = `${assessment}-${student}.json`.replace(/[^\p{L}\p{N}._@-]/gu, "_");
  link.click();
  report(`Hand in ${link.download} from your downloads.`);
}

async function load(file) {
  const content = await file.text().then(JSON.parse).catch(() => null);
  if (content?.format !== FORMAT || content.sheet !== sheet.sheet) {
    return report("That file was not saved from this sheet.");
  }
  for (const [item, fields] of items) {
    if (!content.answers?.[item]) continue;
    write(fields, String(content.answers[item]));
    remember(fields);
  }
  report(`Opened ${file.name}.`);
}

document.querySelector("main").addEventListener("input", ({ target }) => {
  const fields = groupOf(target);
  if (target.type === "checkbox" && target.checked) {
    for (const other of fields) {
      if (other !== target && ("alone" in other.dataset || "alone" in target.dataset)) other.checked = false;
    }
  }
  remember(fields);
  report();
});

const filePicker = document.getElementById("file");
document.getElementById("save").addEventListener("click", save);
document.getElementById("open").addEventListener("click", () => filePicker.click());
filePicker.addEventListener("change", () => load(filePicker.files[0]).finally(() => (filePicker.value = "")));
window.addEventListener("storage", restore);
window.addEventListener("beforeunload", (event) => remembers || event.preventDefault());
restore();
