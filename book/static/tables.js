// Sorting and searching for the numbered tables. Without scripts, they still show in full.

const SORTS_FROM = 3; // rows
const SEARCHES_FROM = 16;
const collator = new Intl.Collator("en", { numeric: true });

function sortKey(cell) {
  if (cell.classList.contains("number")) return "value" in cell.dataset ? Number(cell.dataset.value) : null;
  return cell.textContent === "–" ? null : cell.textContent;
}

// Cells with no value come last in either direction.
function compare(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "number" ? a - b : collator.compare(a, b));
}

// Each click on a header goes on to the next of: ascending, descending, the order of the book.
function makeSortable(table, rows) {
  const headers = [...table.tHead.rows[0].cells];
  headers.forEach((header, column) => {
    header.append(element("button", { type: "button", title: "Sort" }, ...header.childNodes));
    header.addEventListener("click", () => {
      const direction = { ascending: -1, descending: 0 }[header.getAttribute("aria-sort")] ?? 1;
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      const sorted = [...rows];
      if (direction) {
        header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
        sorted.sort((a, b) => compare(sortKey(a.cells[column]), sortKey(b.cells[column]), direction));
      }
      table.tBodies[0].append(...sorted);
      table.parentElement.scrollTop = 0;
    });
  });
}

// The box goes above the table, where it stays put while the table shrinks.
function makeSearchable(exhibit, table, rows) {
  const box = searchBox(exhibit, "Find a row");
  const count = element("output");
  const texts = rows.map(searchableRow);
  table.parentElement.before(element("div", { className: "exhibit-controls" }, box, count));
  exhibit.classList.add("long");
  box.addEventListener("input", () => (table.parentElement.scrollTop = 0));
  followControls(box, () => {
    const words = wordsOf(box.value);
    rows.forEach((row, index) => (row.hidden = !words.every((word) => texts[index].includes(word))));
    count.value = countShown(rows.filter((row) => !row.hidden).length, rows.length, "rows", box.value);
  });
}

// Row names stay while the table scrolls sideways. A second column of them stops where the first ends.
function pinRowNames(table) {
  const first = table.querySelector("th.row-name");
  if (!first) return;
  new ResizeObserver(() => table.style.setProperty("--first-width", `${first.offsetWidth}px`)).observe(first);
}

for (const exhibit of document.querySelectorAll(".table-exhibit")) {
  const table = exhibit.querySelector("table");
  const rows = [...table.tBodies[0].rows];
  if (rows.length >= SORTS_FROM) makeSortable(table, rows);
  if (rows.length >= SEARCHES_FROM) makeSearchable(exhibit, table, rows);
  pinRowNames(table);
}
