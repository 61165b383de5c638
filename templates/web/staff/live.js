// Fetches the page again every few seconds, and swaps in the part that changes.
"use strict";

const EVERY = 5000;

async function refresh() {
  const [live, lost] = ["live", "lost"].map((id) => document.getElementById(id));
  if (document.getElementById("follow").checked && !document.hidden && getSelection().isCollapsed) {
    const response = await fetch(location.pathname).catch(() => null);
    const fresh = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
    lost.textContent = fresh ? "" : "The server is not answering, so these figures may be old.";
    if (fresh) {
      const opened = [...live.querySelectorAll("details[open]")].map(({ id }) => id);
      const focused = live.querySelector("details:focus-within")?.id;
      live.replaceWith(fresh);
      for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
      document.getElementById(focused)?.querySelector("summary").focus({ preventScroll: true });
    }
  }
  setTimeout(refresh, EVERY);
}

setTimeout(refresh, EVERY);
