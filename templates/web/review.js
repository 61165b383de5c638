// One key for each control of the review page.
"use strict";

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing) return;
  if (!target.matches("input")) {
    const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (!control) return;
    event.preventDefault();
    control.matches("input") ? control.focus() : control.click();
  } else if (key === "Enter" || key === "Escape") {
    // Left to itself, Enter would press the form's first button, whichever box it is typed in.
    event.preventDefault();
    target.blur();
    if (key === "Enter") target.form.querySelector(`button[value="${target.dataset.action}"]`)?.click();
  }
});

const part = document.querySelector(".in-question")?.closest(".part");
if (part) part.closest(".excerpt").scrollTop = part.offsetTop - 120;
