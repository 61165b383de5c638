/* Template edition 2 */
// Keeps each answer in the browser as it is typed, and saves them all as the file to hand in.
//
// Several students may open one version's sheet on one computer. Their answers are then kept under the ID that
// each types, and the ID itself only until the page is opened afresh.
"use strict";

const FORMAT = "autograder-answers";
const sheet = document.getElementById("hand-in").dataset;
const statusLine = document.getElementById("status");
const [nameField, idField] = ["student-name", "student-id"].map((id) => document.getElementById(id));
const TAB = `${FORMAT}:${sheet.sheet}:tab`;
let owner = "", ownersName;
let remembers = true;

// A preview's problems have no codes, so their content tells one seed's from another's.
const hashOf = (text) => [...text].reduce((sum, letter) => (Math.imul(sum, 31) + letter.codePointAt(0)) | 0, 0).toString(36);
const sections = new Map([...document.querySelectorAll("section[data-code]")].map((each) => [each, each.dataset.code || hashOf(each.innerHTML)]));
const codeOf = (item) => sections.get(items.get(item)[0].closest("section"));
const problemOf = (item) => item.split(".")[0];
const answers = () => Object.fromEntries([...items].map(([item, fields]) => [item, read(fields)]));

// A key for each answer, so that two tabs never overwrite each other's work.
const keyOf = (item) => `${FORMAT}:${codeOf(item)}:${item}${owner && `:${owner.toLowerCase()}`}`;
const hasOwner = () => !idField || owner !== "";

function useStorage(kind, action) {
  try {
    return action(window[kind]);
  } catch {
    remembers = false;
  }
}

const remembered = (item) => (hasOwner() ? useStorage("localStorage", (storage) => storage.getItem(keyOf(item))) : null);

function remember(...changed) {
  if (changed.length) ownersName = nameField?.value;
  for (const item of hasOwner() ? changed : []) {
    useStorage("localStorage", (storage) => storage.setItem(keyOf(item), read(items.get(item))));
  }
  const tab = { name: nameField?.value, id: idField?.value, owner, answers: hasOwner() ? {} : answers() };
  if (idField) useStorage("sessionStorage", (storage) => storage.setItem(TAB, JSON.stringify(tab)));
}

function report(news = "") {
  const warning = !remembers ? "This browser forgets your answers on reload, so save often."
    : hasOwner() ? "" : "Enter your student ID, so that this browser keeps your answers.";
  statusLine.textContent = `${countAnswered()} of ${items.size} answered. ${news || warning}`;
}

function restore(otherwise) {
  for (const [item, fields] of items) write(fields, remembered(item) ?? otherwise[item] ?? "");
  report();
}

// Answers that were typed before any ID are the newcomer's. Those under another ID come along only if asked for.
function changeOwner() {
  const [former, typed] = [owner, answers()];
  if (former.toLowerCase() === idField.value.trim().toLowerCase()) return;
  owner = idField.value.trim();
  restore({});
  if (!former) return fillIn(typed);
  if (nameField.value === ownersName) nameField.value = "";
  remember();
  if (!owner || countAnswered() || !Object.values(typed).some(Boolean)) return;
  const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet" });
  button.textContent = "I only corrected my ID: bring my answers back";
  button.addEventListener("click", () => fillIn(typed));
  statusLine.append(button);
}

function fillIn(texts, news) {
  const given = Object.keys(texts).filter((item) => texts[item]);
  for (const item of given) write(items.get(item), texts[item]);
  remember(...given);
  report(news);
}

function save() {
  if (idField) changeOwner();
  const [name, student] = idField ? [nameField.value.trim(), owner] : [sheet.name, sheet.student];
  if (!hasOwner()) {
    idField.focus();
    return report("Enter your student ID first.");
  }
  ownersName = name;
  const { assessment, version } = sheet;
  const problems = Object.fromEntries([...items.keys()].map((item) => [problemOf(item), codeOf(item)]));
  const content = { format: FORMAT, assessment, sheet: sheet.sheet, version, student, name, problems, answers: answers() };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(content, null, 1)], { type: "application/json" }));
  link.download = `${assessment}-${student}.json`.replace(/[^\p{L}\p{N}._@-]/gu, "_");
  link.click();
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
  if (!owner) {
    [idField.value, nameField.value] = [student ?? "", nameField.value || (name ?? "")];
    changeOwner();
  }
  return owner.toLowerCase() === String(student).toLowerCase();
}

function begin() {
  const isSameVisit = performance.getEntriesByType("navigation")[0]?.type === "reload";
  const tab = (idField && isSameVisit && useStorage("sessionStorage", (storage) => JSON.parse(storage.getItem(TAB)))) || {};
  if (idField) [nameField.value, idField.value] = [tab.name ?? "", tab.id ?? ""];
  [owner, ownersName] = [tab.owner ?? "", tab.name];
  restore(tab.answers ?? {});
  if (idField) changeOwner();
  remember();
}

onEdit(([{ name }]) => {
  items.has(name) ? remember(name) : remember();
  report();
});

const filePicker = document.getElementById("file");
idField?.addEventListener("change", changeOwner);
document.getElementById("save").addEventListener("click", save);
document.getElementById("open").addEventListener("click", () => filePicker.click());
filePicker.addEventListener("change", () => load(filePicker.files[0]).finally(() => (filePicker.value = "")));
window.addEventListener("storage", () => restore(answers()));
window.addEventListener("beforeunload", (event) => (remembers && hasOwner()) || !countAnswered() || event.preventDefault());
begin();
