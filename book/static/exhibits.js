// Sorting and searching for tables, and the interactive figure. Without scripts, both still show.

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
    const button = Object.assign(document.createElement("button"), { type: "button", title: "Sort" });
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => {
      const direction = { ascending: -1, descending: 0 }[header.getAttribute("aria-sort")] ?? 1;
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      const sorted = [...rows];
      if (direction) {
        header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
        sorted.sort((a, b) => compare(sortKey(a.cells[column]), sortKey(b.cells[column]), direction));
      }
      table.tBodies[0].append(...sorted);
    });
  });
}

function makeSearchable(exhibit, rows) {
  const box = Object.assign(document.createElement("input"), { type: "search", placeholder: "Search the table" });
  box.setAttribute("aria-label", box.placeholder);
  const count = document.createElement("output");
  const plain = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("−", "-");
  const texts = rows.map((row) => plain([...row.cells].map((cell) => cell.textContent).join(" ")));
  const filter = () => {
    const words = plain(box.value).split(/\s+/);
    rows.forEach((row, index) => (row.hidden = !words.every((word) => texts[index].includes(word))));
    const shown = rows.filter((row) => !row.hidden).length;
    count.value = shown === rows.length ? `${shown} rows` : `${shown} of ${rows.length} rows`;
  };
  box.addEventListener("input", filter);
  filter();
  exhibit.querySelector(".exhibit-tools").prepend(box, count);
  exhibit.classList.add("long");
}

async function drawChart(holder) {
  holder.parentElement.classList.add("drawn");
  await vegaEmbed(holder, JSON.parse(holder.dataset.chart), { actions: false, renderer: "svg" });
  // Vega follows the window alone, but the column also changes width when a sidebar slides in or out.
  new ResizeObserver(() => window.dispatchEvent(new Event("resize"))).observe(holder);
}

document.addEventListener("DOMContentLoaded", () => {
  for (const exhibit of document.querySelectorAll(".table-exhibit")) {
    const table = exhibit.querySelector("table");
    const rows = [...table.tBodies[0].rows];
    if (rows.length >= SORTS_FROM) makeSortable(table, rows);
    if (rows.length >= SEARCHES_FROM) makeSearchable(exhibit, rows);
  }
  document.querySelectorAll(".exhibit-chart").forEach(drawChart);
});
