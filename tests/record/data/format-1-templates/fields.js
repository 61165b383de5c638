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
  }
}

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
