// Sorts, filters and opens the rows of the findings table. Each finding is one tbody.
"use strict";

const table = document.getElementById("findings");
const search = document.getElementById("search");
const menus = [...document.querySelectorAll("#filters select")];
const findings = [...table.tBodies];
const severityOrder = {high: 0, medium: 1, low: 2};
const collator = new Intl.Collator("en", {numeric: true});

function cell(finding, column) { return finding.rows[0].cells[column].textContent; }

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const finding of findings) {
    const text = [...finding.rows[0].cells].map(one => one.title || one.textContent).join(" ").toLowerCase();
    finding.hidden = !words.every(word => text.includes(word)) || menus.some(menu => menu.value && cell(finding, menu.dataset.column) !== menu.value);
  }
  document.getElementById("count").value = `${findings.filter(finding => !finding.hidden).length} of ${findings.length}`;
}

function sortBy(heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const key = finding => String(finding.rows[0].cells[heading.cellIndex].dataset.key ?? severityOrder[cell(finding, heading.cellIndex)] ?? cell(finding, heading.cellIndex));
  table.append(...findings.sort((a, b) => direction * collator.compare(key(a), key(b))));
}

function toggle(finding) {
  const opens = finding.rows.length === 1;
  finding.rows[0].ariaExpanded = String(opens);
  if (!opens) return finding.deleteRow(1);
  const details = finding.insertRow().insertCell();
  details.colSpan = finding.rows[0].cells.length;
  details.append(finding.querySelector("template").content.cloneNode(true));
}

for (const menu of menus) {
  for (const value of new Set(findings.map(finding => cell(finding, menu.dataset.column)))) menu.add(new Option(value));
}
for (const heading of table.tHead.rows[0].cells) heading.addEventListener("click", () => sortBy(heading));
for (const finding of findings) {
  finding.rows[0].addEventListener("click", () => toggle(finding));
  finding.rows[0].addEventListener("keydown", event => event.key === "Enter" && toggle(finding));
}
document.getElementById("filters").addEventListener("input", filter);
document.getElementById("filters").addEventListener("submit", event => event.preventDefault());
filter();

// A link such as report.html#finding-7 opens that finding.
const linked = findings.find(finding => `#${finding.id}` === location.hash);
if (linked) toggle(linked);
