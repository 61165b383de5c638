/* Template edition 2 */
// Keeps each answer in the browser as it is typed, and saves them all as the file to hand in.
//
// A version's sheet is the same file for many students, who may share a computer. An ID is no secret, so there
// the answers are kept in the tab alone, and once they are saved as a file only a reload shows them again.
"use strict";

const FORMAT = "autograder-answers";
const sheet = document.getElementById("hand-in").dataset;
const statusLine = document.getElementById("status");
const [nameField, idField] = ["student-name", "student-id"].map((id) => document.getElementById(id));
const TAB = `${FORMAT}:${sheet.sheet}:tab`;
let remembers = true, isSaved = true;

// A preview's problems have no codes, so their content tells one seed's from another's.
const hashOf = (text) => [...text].reduce((sum, letter) => (Math.imul(sum, 31) + letter.codePointAt(0)) | 0, 0).toString(36);
const sections = new Map([...document.querySelectorAll("section[data-code]")].map((each) => [each, each.dataset.code || hashOf(each.innerHTML)]));
const codeOf = (item) => sections.get(items.get(item)[0].closest("section"));
const problemOf = (item) => item.split(".")[0];

// A key for each answer, so that two tabs never overwrite each other's work.
const keyOf = (item) => `${FORMAT}:${codeOf(item)}:${item}`;

function useStorage(action) {
  try {
    return action(idField ? window.sessionStorage : window.localStorage);
  } catch {
    remembers = false;
  }
}

function remember(...changed) {
  if (changed.length) isSaved = false;
  useStorage((storage) => {
    for (const item of changed) storage.setItem(keyOf(item), read(items.get(item)));
    if (idField) storage.setItem(TAB, JSON.stringify({ name: nameField.value, id: idField.value, isSaved }));
  });
}

function report(news = "") {
  const warning = !remembers ? "This browser forgets your answers on reload, so save often."
    : idField && !isSaved ? "Save your answers before you close this tab." : "";
  statusLine.textContent = `${countAnswered()} of ${items.size} answered. ${news || warning}`;
}

function restore() {
  for (const [item, fields] of items) write(fields, useStorage((storage) => storage.getItem(keyOf(item))) ?? "");
  report();
}

function fillIn(texts, news) {
  const given = Object.keys(texts).filter((item) => texts[item]);
  for (const item of given) write(items.get(item), texts[item]);
  remember(...given);
  report(news);
}

function save() {
  const [name, student] = idField ? [nameField.value.trim(), idField.value.trim()] : [sheet.name, sheet.student];
  if (idField && !student) {
    idField.focus();
    return report("Enter your student ID first.");
  }
  const { assessment, version } = sheet;
  const problems = Object.fromEntries([...items.keys()].map((item) => [problemOf(item), codeOf(item)]));
  const content = { format: FORMAT, assessment, sheet: sheet.sheet, version, student, name, problems, answers: answers() };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(content, null, 1)], { type: "application/json" }));
  link.download = `${assessment}-${student}.json`.replace(/[^\p{L}\p{N}._@-]/gu, "_");
  link.click();
  isSaved = true;
  remember();
  report(`Hand in ${link.download} from your downloads.`);
}

async function load(file) {
  const content = await file.text().then(JSON.parse).catch(() => null);
  const fits = (item) => items.has(item) && (content.problems ? content.problems[problemOf(item)] === codeOf(item) : content.sheet === sheet.sheet);
  const saved = content?.format === FORMAT ? Object.keys(content.answers ?? {}) : [];
  if (!saved.some(fits)) return report("That file was not saved from this sheet, or all of its problems have new numbers.");
  if (idField && !takeOwner(content)) return report("That file was saved under another student ID than the one above.");
  const given = saved.filter((item) => content.answers[item]);
  const texts = Object.fromEntries(given.filter(fits).map((item) => [item, String(content.answers[item])]));
  const differing = Object.keys(texts).filter((item) => ![texts[item], ""].includes(read(items.get(item))));
  const question = `${file.name} differs from ${differing.length} of the answers on this page, which may be newer. Replace those with the file's?`;
  if (differing.length && !confirm(question)) for (const item of differing) delete texts[item];
  const left = given.filter((item) => !fits(item)).length;
  fillIn(texts, `Opened ${file.name}.${left ? ` ${left} of its answers were for numbers that have changed, and were left out.` : ""}`);
}

function takeOwner({ student, name }) {
  if (!idField.value.trim()) [idField.value, nameField.value] = [student ?? "", nameField.value || (name ?? "")];
  return idField.value.trim().toLowerCase() === String(student).toLowerCase();
}

function resumeTab() {
  const tab = useStorage((storage) => JSON.parse(storage.getItem(TAB))) ?? { isSaved: true };
  const isOver = tab.isSaved && performance.getEntriesByType("navigation")[0]?.type !== "reload";
  if (isOver) useStorage((storage) => [TAB, ...[...items.keys()].map(keyOf)].forEach((key) => storage.removeItem(key)));
  [nameField.value, idField.value] = isOver ? ["", ""] : [tab.name ?? "", tab.id ?? ""];
  isSaved = tab.isSaved;
}

function begin() {
  if (idField) resumeTab();
  restore();
}

onEdit(([{ name }]) => {
  items.has(name) ? remember(name) : remember();
  report();
});

const filePicker = document.getElementById("file");
document.getElementById("save").addEventListener("click", save);
document.getElementById("open").addEventListener("click", () => filePicker.click());
filePicker.addEventListener("change", () => load(filePicker.files[0]).finally(() => (filePicker.value = "")));
window.addEventListener("storage", restore);
window.addEventListener("pageshow", begin); // After Back, the browser itself has put back what the fields held.
window.addEventListener("beforeunload", (event) => isSaved || (remembers && !idField) || event.preventDefault());
begin();
