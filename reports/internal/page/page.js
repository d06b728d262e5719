"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];

// Folds open for a link into them, and for printing.
function unfold() {
  const target = document.getElementById(location.hash.slice(1));
  const fold = target?.closest("details");
  if (fold && !fold.open) {
    fold.open = true;
    target.scrollIntoView();
  }
}
addEventListener("hashchange", unfold);
for (const link of all("nav a")) link.addEventListener("click", () => setTimeout(unfold));

let folded = [];
addEventListener("beforeprint", () => {
  folded = all("details:not([open])");
  for (const fold of folded) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of folded) fold.open = false;
});

// The chosen metric is kept in the address, so that it outlasts a reload and can be linked to.
const tabs = all(".tabs button");
function showMetric(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-pressed", tab === chosen);
    document.getElementById(tab.dataset.shows).classList.toggle("behind", tab !== chosen);
  }
}
for (const tab of tabs) {
  tab.addEventListener("click", () => {
    showMetric(tab);
    history.replaceState(null, "", `?${new URLSearchParams({ metric: tab.textContent })}#metrics`);
  });
}
showMetric(tabs.find((tab) => tab.textContent === new URLSearchParams(location.search).get("metric")) ?? tabs[0]);

const filter = document.querySelector("#cells input");
function filterCells() {
  const words = filter.value.toLowerCase().split(/\s+/);
  const rows = all("#cells tbody tr");
  for (const row of rows) {
    const name = [...row.querySelectorAll("th")].map((label) => label.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => name.includes(word));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.querySelector("#cells output").value =
    shown === rows.length ? "" : shown > 0 ? `${shown} of ${rows.length} cells match.` : `No cell on this page matches “${filter.value.trim()}”.`;
}
filter.addEventListener("input", filterCells);
addEventListener("pageshow", filterCells);

// The page's bytes hold no path, so it finds its bundle from where it was opened.
const home = location.protocol === "file:" && location.pathname.match(/^(.+)\/report\/index\.html$/);
if (home) {
  const path = (location.host ? `//${location.host}` : "") + decodeURIComponent(home[1]).replace(/^\/([A-Za-z]:)/, "$1");
  const word = /^[\w./:+-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
  for (const folder of all(".command .bundle")) folder.textContent = word;
  for (const note of all(".whence")) note.hidden = true;
}

for (const control of all(".tabs, #cells input")) control.hidden = false;
unfold();
