// The panel below each problem that can be checked. It follows sheet.js, which hands it the server's news.

const problems = new Map();
let isPressing = false;

const isFinished = (item) => [...problems.values()].some(({ finished, items }) => finished && items.includes(item));

function showProblems(news) {
  for (const [name, problem] of Object.entries(news)) {
    if (problems.get(name)?.html !== problem.html) panelOf(name, problem).innerHTML = problem.html;
    problems.set(name, problem);
    // What was typed too late for a finished problem will never be taken.
    for (const item of problem.finished ? problem.items : []) forget(item);
  }
}

function panelOf(name, problem) {
  if (!element(`check-${name}`)) {
    const panel = Object.assign(document.createElement("div"), { id: `check-${name}`, className: "check" });
    panel.addEventListener("click", ({ target }) => target.closest("button") && press(name, target.closest("button").value));
    const hints = element(`hints-${name}`);
    items.get(problem.items[0])[0].closest("section").append(hints?.content ?? "", panel);
  }
  return element(`check-${name}`);
}

// A box shows its verdict for as long as it holds the text that was checked.
function showVerdicts() {
  for (const { items: own, told } of problems.values()) {
    for (const item of own) {
      const [fields, [text, verdict] = []] = [items.get(item), told[item]];
      fields[0].closest(".answer, .options").dataset.verdict = text && text === read(fields) ? verdict : "";
    }
  }
}

function isMeant(name, action) {
  const { items: own, left } = problems.get(name);
  if (action === "give-up") return confirm("Finish this problem? You can't change its answers afterwards.");
  const hasBlanks = own.some((item) => !read(items.get(item)).trim());
  if (action !== "check" || left !== 1 || !hasBlanks) return true;
  return confirm("This is your last try, and some parts have no answer. A wrong answer finishes the problem. Check it now?");
}

async function press(name, action) {
  if (isPressing || !isMeant(name, action)) return;
  isPressing = true;
  const panel = element(`check-${name}`);
  panel.setAttribute("aria-busy", "true");
  const address = action === "restart" ? page.restart : page.check;
  if (action === "restart") history.replaceState(null, "", `#problem-${name}`);
  const news = (await saveAll()) && (await sync(address, { problem: name, giving_up: action === "give-up" }));
  isPressing = false;
  panel.removeAttribute("aria-busy");
  if (leaving) return;
  panel.querySelector(".refusal").textContent = news ? (news.refusal ?? "") : "The server did not answer. Try again in a moment.";
  if (news && !news.refusal) panel.querySelector(".outcome").focus();
}

function scrollToProblem() {
  const [, place, name] = location.hash.match(/^#(check|problem)-(.+)/) ?? [];
  const panel = element(`check-${name}`);
  if (!panel) return;
  history.scrollRestoration = "manual";
  document.fonts.ready.then(() => (place === "check" ? panel : panel.closest("section")).scrollIntoView());
  history.replaceState(null, "", location.pathname);
  history.scrollRestoration = "auto";
}

begin();
scrollToProblem();
