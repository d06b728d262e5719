"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];

const tabs = all(".tabs button");
function showMetric(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-pressed", tab === chosen);
    document.getElementById(tab.dataset.shows).hidden = tab !== chosen;
  }
}
for (const tab of tabs) tab.addEventListener("click", () => showMetric(tab));
showMetric(tabs[0]);

const filter = document.querySelector("#cells input");
filter.addEventListener("input", () => {
  const words = filter.value.toLowerCase().split(/\s+/);
  for (const row of all("#cells tbody tr")) {
    const name = [...row.querySelectorAll("th")].map((label) => label.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => name.includes(word));
  }
});

for (const control of all(".tabs, #cells input")) control.hidden = false;
