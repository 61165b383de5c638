// The desk's keys. A form or a link that has one swaps the page's content, which is quicker than loading it.
"use strict";

const main = document.getElementById("main");
const TYPING = 'input:not([type="checkbox"], [type="hidden"]), select, textarea';

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.closest("dialog")) return key === "e" && target.closest("dialog").close();
  if (target.matches(TYPING)) return key === "Escape" && target.blur();
  if (key === "Enter" && target.matches("a, button, summary")) return;
  const control = main.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!control) return;
  event.preventDefault();
  // A key that is held down, or pressed too soon, would decide an answer that nobody has seen.
  if (event.repeat || main.ariaBusy) return;
  if (control.matches(TYPING)) return control.focus(), control.select();
  control.click();
  if (control.matches("summary")) control.parentNode.querySelector(TYPING).focus();
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("a, button");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (control.matches(".scan")) enlarge(control);
  else if (control.matches("a[data-key]")) load(control.href);
  else if (control.matches("[data-comment]")) control.form.elements.comment.value = control.dataset.comment;
  else if (control.matches("[data-invert]")) control.form.querySelectorAll('[name="chosen"]').forEach((box) => box.click());
  else return;
  event.preventDefault();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post" || !main.contains(form)) return;
  event.preventDefault();
  if (form.querySelector(".grid") && scrollToUnseen(form)) return;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  load(form.getAttribute("action"), { method: "POST", body }, form.id === "mark" ? null : document.getElementById("mark"));
});

document.addEventListener("change", showSum);
document.addEventListener("input", ({ target }) => {
  const tick = target.matches(".grid .field input") && target.closest("li").querySelector('[name="chosen"]');
  if (tick) tick.checked = true;
});
addEventListener("popstate", () => location.reload());
showSum();

// `unsent` is a form whose entries are to outlast the swap, if the new page has it too.
async function load(address, options, unsent) {
  if (main.ariaBusy) return;
  main.ariaBusy = "true";
  try {
    const response = await fetch(address, options);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (page.querySelector('script[src$="desk.js"]')) swap(page, response.url, unsent);
    else if (response.ok) location.assign(response.url);
    else complain(page.querySelector("main .verbatim")?.textContent ?? `The server answered ${response.status}.`);
  } catch {
    complain("The server could not be reached. What you entered is still here, so try again.");
  } finally {
    main.ariaBusy = null;
  }
}

function swap(page, address, unsent) {
  const moved = new URL(address).pathname !== location.pathname;
  history[moved ? "pushState" : "replaceState"](null, "", address);
  document.title = page.title;
  document.body.className = page.body.className;
  main.replaceChildren(...page.getElementById("main").childNodes);
  const form = document.getElementById("mark");
  if (unsent && form?.getAttribute("action") === unsent.getAttribute("action")) carryOver(unsent, form);
  if (moved) scrollTo(0, 0);
  const fault = main.querySelector("[autofocus]");
  (fault ?? document.getElementById("start"))?.focus({ preventScroll: !fault });
  showSum();
}

// One key must not decide an answer that is still below the window.
function scrollToUnseen(form) {
  const bar = form.querySelector(".for-all").getBoundingClientRect();
  const edge = Math.min(innerHeight, bar.top);
  const unseen = [...form.querySelectorAll("li:is(.shown, :has(:checked)) .handed-in")].find((each) => each.getBoundingClientRect().bottom > edge);
  if (unseen) scrollBy(0, edge * 0.8);
  return Boolean(unseen);
}

function carryOver(from, to) {
  for (const old of from.querySelectorAll('input:not([type="hidden"])')) {
    const isTick = old.type === "checkbox";
    const box = [...to.elements].find((each) => each.name === old.name && (!isTick || each.value === old.value));
    if (box && isTick && old.checked !== old.defaultChecked) box.checked = old.checked;
    if (box && !isTick && old.value !== old.defaultValue) box.value = old.value;
  }
}

function complain(text) {
  main.querySelector(".said")?.remove();
  const notice = Object.assign(document.createElement("p"), { className: "notice bad said", role: "alert", textContent: text });
  main.querySelector(".tabs").after(notice);
  notice.scrollIntoView({ block: "nearest" });
}

function showSum() {
  const rubric = main.querySelector(".rubric");
  if (!rubric) return;
  const ticked = [...rubric.querySelectorAll(":checked")];
  const sum = ticked.reduce((points, box) => points + Number(box.dataset.points), Number(rubric.dataset.start));
  const points = Math.min(Math.max(sum, 0), rubric.dataset.most);
  rubric.querySelector("output").value = ticked.length ? `to ${Number(points.toFixed(2))}` : "";
}

function enlarge(link) {
  const dialog = Object.assign(document.createElement("dialog"), { className: "enlarged", ariaLabel: "The scan, enlarged" });
  dialog.innerHTML = '<form method="dialog"><button>Close <kbd>Esc</kbd></button></form>';
  dialog.append(Object.assign(new Image(), { src: link.href, alt: link.querySelector("img")?.alt ?? link.text }));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
