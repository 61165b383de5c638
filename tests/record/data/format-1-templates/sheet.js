// Keeps each answer in the browser as it is typed, and saves them all as the file to hand in.
"use strict";

const FORMAT = "autograder-answers";
const sheet = document.getElementById("hand-in").dataset;
const statusLine = document.getElementById("status");
const identity = [...document.querySelectorAll(".identity input")];

// A key for each answer, so that two tabs never overwrite each other's work.
const keyOf = (field) => `${FORMAT}:${field.closest("section")?.dataset.code ?? sheet.sheet}:${field.name || field.id}`;
let remembers = true;

function useStorage(action) {
  try {
    action(window.localStorage);
  } catch {
    remembers = false;
  }
}

const remember = (fields) => useStorage((storage) => storage.setItem(keyOf(fields[0]), read(fields)));

function report(news = "") {
  const warning = remembers ? "" : "This browser forgets your answers on reload, so save often.";
  statusLine.textContent = `${countAnswered()} of ${items.size} answered. ${news || warning}`;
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

onEdit((fields) => {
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
