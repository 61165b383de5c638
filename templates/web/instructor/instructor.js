// The instructor's pages work without this. It adds progress, quick previews, and warnings that save a wait.
"use strict";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// A long job's page follows its progress, and shows the result when there is one.
async function follow(job) {
  try {
    const response = await fetch(job.dataset.progress);
    const now = response.ok ? await response.json() : { finished: true };
    if (now.finished) return location.reload();
    job.querySelector("p").textContent = now.doing + (now.total ? `: ${now.done} of ${now.total}` : "");
    Object.assign(job.querySelector("progress"), { max: now.total || 1, value: now.done });
  } catch {
    job.querySelector("p").textContent = "The server does not answer. This page keeps trying.";
  }
  setTimeout(follow, 400, job);
}
document.querySelectorAll("#job").forEach(follow);

// Files past the limit are refused before they are sent.
for (const input of document.querySelectorAll("input[data-most]")) {
  input.addEventListener("change", () => {
    const { most, mostFiles = Infinity } = input.dataset;
    const size = [...input.files].reduce((sum, file) => sum + file.size + 400, 0);
    const tooMuch = size > most ? `${most / 1e6} MB` : input.files.length > mostFiles ? `${mostFiles} files` : "";
    input.setCustomValidity(tooMuch && `Choose no more than ${tooMuch} at a time.`);
    input.reportValidity();
  });
}
for (const form of document.querySelectorAll('form[enctype="multipart/form-data"]')) {
  const note = make("p", { className: "faint", role: "status", textContent: "Sending. Keep this page open." });
  form.addEventListener("submit", () => form.querySelector("[type=file]:required") && form.append(note));
  addEventListener("pageshow", () => note.remove());
}

// A form that can take seconds in a large class shows that it is at work.
for (const form of document.querySelectorAll("form[data-doing]")) {
  const note = make("p", { className: "faint", role: "status", textContent: form.dataset.doing });
  note.append(make("progress", { ariaLabel: form.dataset.doing }));
  form.addEventListener("submit", () => form.append(note));
  addEventListener("pageshow", () => note.remove());
}

// An editor warns before its changes are lost, and the focus follows a problem that is moved.
for (const form of document.querySelectorAll("#editor")) {
  let changed = false;
  form.addEventListener("input", () => (changed = true));
  form.addEventListener("submit", ({ submitter }) => {
    changed = false;
    sessionStorage.setItem("focus", submitter?.dataset.then ?? "");
  });
  addEventListener("beforeunload", (event) => changed && event.preventDefault());
  const moved = document.getElementById(sessionStorage.getItem("focus"));
  sessionStorage.removeItem("focus");
  if (!form.querySelector(".error")) (moved?.disabled ? moved.parentNode.querySelector(":enabled") : moved)?.focus();
}

// The bank follows what is typed, and the arrow keys go through its list.
for (const search of document.querySelectorAll("#searching")) {
  const links = () => [...document.querySelectorAll("#found a")];
  let newest, timer;

  const choose = (chosen) => {
    for (const link of links()) {
      link.tabIndex = link === (chosen ?? links()[0]) ? 0 : -1;
      link.ariaCurrent = link === chosen ? "true" : null;
    }
  };
  const settle = () => {
    const chosen = document.querySelector("#found [aria-current]");
    choose(chosen);
    chosen?.closest("ul").scrollTo(0, chosen.offsetTop - 100);
  };
  const show = async (address, ...ids) => {
    newest = address;
    const response = await fetch(address).catch(() => null);
    const page = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html");
    if (newest !== address) return;
    if (!page) return location.assign(address);
    const focused = document.activeElement.id;
    for (const id of ids) document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
    history.replaceState(null, "", address);
    if (ids.includes("found")) settle();
    if (focused) document.getElementById(focused)?.focus();
    for (const wide of document.querySelectorAll("#preview *")) {
      if (wide.scrollWidth > wide.clientWidth && getComputedStyle(wide).overflowX === "auto") wide.setAttribute("tabindex", "0");
    }
  };
  const find = (event) => {
    event.preventDefault();
    clearTimeout(timer);
    timer = setTimeout(show, 200, `?${new URLSearchParams(new FormData(search))}`, "found", "preview");
  };
  const open = (link) => {
    const address = new URL(link.href);
    if (link.closest("#found")) {
      choose(link);
      address.searchParams.set("show", new URLSearchParams(location.search).get("show") ?? "");
      // Until the preview has followed, its button would add the wrong problem.
      document.querySelector("#preview form button")?.setAttribute("disabled", "");
    }
    show(address.href, "preview");
  };

  search.addEventListener("input", find);
  search.addEventListener("submit", find);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("#found a, #mode, #redraw");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(link);
  });
  document.getElementById("found").addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const link = step && links()[links().indexOf(event.target) + step];
    if (!link) return;
    event.preventDefault();
    link.focus();
    open(link);
  });
  settle();
}
