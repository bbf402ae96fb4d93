// The book's search. Sphinx's own fetches its excerpts, which file:// forbids, and cannot tell a definition from a
// mention. Here each page has a twin in JavaScript that calls `addPage`, and the query is sought passage by passage.

const EXCERPT = 260; // characters
const PASSAGES = "h1, h2, h3, h4, p, li:not(:has(p)), dt, tbody tr, pre";
// Why a passage is a result, best first.
const [DEFINES, HEADS, IN_LEADERBOARD, IN_RANKING, IN_TEXT, IN_TABLE, IN_CODE] = [0, 1, 2, 3, 4, 5, 6];
const pages = [];

function addPage(address, html) {
  pages.push({ address, body: new DOMParser().parseFromString(html, "text/html").body });
}

const textOf = (node) => (node?.textContent ?? "").replace(/\s+/g, " ").trim();
const stemsOf = (text) => wordsOf(text).map((word) => word.replace(/(?<=\p{L}{3})s$/u, ""));
const termOf = (text) => stemsOf(text.replace(/[.:,]$/, "")).join(" ");

// A result's row is written with its headers, since bare numbers mean nothing in an excerpt.
function rowText(row) {
  const headers = row.closest(".exhibit") && row.closest("table").tHead.rows[0].cells;
  const cells = [...row.cells].map((cell, column) =>
    headers && !cell.matches(".row-name") ? `${textOf(headers[column])} ${textOf(cell)}` : textOf(cell),
  );
  return cells.join(" · ");
}

// A term is defined where the text sets it off, or where a table written by hand follows it with words.
function termsDefinedBy(node) {
  if (node.closest(".exhibit")) return [];
  if (node.matches("dt")) return [node];
  if (!node.matches("tr")) return [...node.querySelectorAll("em, strong")];
  return /\p{L}/u.test(textOf(node.cells[1])) ? [...node.querySelectorAll("td:first-child, td:first-child code")] : [];
}

function* passagesOf(body) {
  body.querySelectorAll(".headerlink, .cell summary, .notebook-download").forEach((node) => node.remove());
  for (const node of body.querySelectorAll(PASSAGES)) {
    if (node.parentElement.closest("tr")) continue;
    if (node.matches("tr")) {
      const rowName = node.closest(".exhibit") ? asTyped(textOf(node.cells[0])) : "";
      yield { node, text: rowText(node), searched: searchableRow(node), rowName };
    } else {
      yield { node, text: textOf(node), searched: asTyped(textOf(node)), rowName: "" };
    }
  }
  for (const node of body.querySelectorAll(".ranking")) {
    const { views, models } = JSON.parse(node.dataset.ranking);
    for (const { name, places } of models) {
      const text = [name, ...views.map((view, index) => `${view}: ${describePlace(places[index])}`)].join(" · ");
      yield { node, text, searched: asTyped(name), rowName: asTyped(name) };
    }
  }
}

function reasonFor({ node, rowName }, query, stems) {
  if (termsDefinedBy(node).some((term) => termOf(textOf(term)) === termOf(query))) return DEFINES;
  if (node.matches("h1, h2, h3, h4")) return HEADS;
  if (node.matches(".ranking")) return IN_RANKING;
  if (!rowName) return node.matches("pre") ? IN_CODE : IN_TEXT;
  const isModel = node.closest(".exhibit").id.endsWith("leaderboard") && stems.every((stem) => rowName.includes(stem));
  return isModel ? IN_LEADERBOARD : IN_TABLE;
}

// The best passage of each section and exhibit, best first. Ties keep the order of the book.
function findPassages(query) {
  const stems = stemsOf(query);
  const found = pages.flatMap(({ address, body }) =>
    [...passagesOf(body)]
      .filter(({ searched }) => stems.every((stem) => searched.includes(stem)))
      .map((passage) => ({
        ...passage,
        address,
        home: passage.node.closest("figure[id], section[id]") ?? body,
        reason: reasonFor(passage, query, stems),
        isExact: passage.rowName === wordsOf(query).join(" "),
      })),
  );
  found.sort((a, b) => a.reason - b.reason || b.isExact - a.isExact);
  const homes = new Set();
  return found.filter(({ home }) => !homes.has(home) && homes.add(home));
}

// Some words on either side of the first match, with the words that match marked.
function excerpt(text, stems) {
  const pieces = text.split(/(\s+)/);
  const matches = (piece) => stems.some((stem) => asTyped(piece).includes(stem));
  const match = pieces.slice(0, Math.max(pieces.findIndex(matches), 0)).join("").length;
  const start = text.length > EXCERPT ? text.lastIndexOf(" ", match - EXCERPT / 2) + 1 : 0;
  const end = (text + " ").indexOf(" ", Math.min(start + EXCERPT, text.length));
  const shown = text.slice(start, end).split(/(\s+)/);
  const marked = shown.map((piece) => (matches(piece) ? element("mark", {}, piece) : piece));
  return element("p", {}, start ? "… " : "", ...marked, end < text.length ? " …" : "");
}

function drawResult({ address, home, node, text, reason, rowName }, query) {
  const titles = [home.ownerDocument.querySelector("h1"), home.querySelector(".caption-number, h1, h2, h3, h4")];
  const parameters = new URLSearchParams({ [rowName ? "find" : "highlight"]: query });
  const title = [...new Set(titles.map(textOf))].join(" › ");
  const link = element("a", { href: `${address}?${parameters}#${home.id}` }, title);
  const opening = reason === HEADS && textOf(node.parentElement.querySelector("p"));
  return element("li", {}, link, excerpt(opening || text, stemsOf(query)));
}

window.addEventListener("DOMContentLoaded", () => {
  const query = (new URLSearchParams(location.search).get("q") ?? "").trim();
  document.querySelector(".bd-search-container input").value = query;
  if (!wordsOf(query).length) return;
  const results = findPassages(query).map((result) => drawResult(result, query));
  const count = `${results.length || "No"} ${results.length === 1 ? "place" : "places"} found for “${query}”.`;
  document.querySelector("#search-results").append(element("p", {}, count), element("ol", {}, ...results));
});
