// What the tables, the ranking and the book's search share. These are plain scripts, since file:// forbids modules.

// An HTML element. Strings become text, so a model's name is never read as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Text as a reader would type it: no capitals, accents or thousands separators, and one kind of dash and apostrophe.
function asTyped(text) {
  return text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[−–‑]/g, "-")
    .replaceAll("’", "'")
    .replace(/(\d),(?=\d{3})/g, "$1");
}

function wordsOf(query) {
  return asTyped(query).split(/\s+/).filter(Boolean);
}

// A table's row as one line, in which an interval "[1, 7]" can also be found as "1-7".
function searchableRow(row) {
  const cells = [...row.cells].map((cell) => cell.textContent);
  return asTyped(cells.join(" ")).replace(/\[([^,\]]+),\s([^\]]+)\]/g, "$& $1-$2");
}

// Back restores the controls without an event of their own, so `refresh` also runs whenever the page is shown.
function followControls(controls, refresh) {
  controls.addEventListener("input", refresh);
  window.addEventListener("pageshow", refresh);
  refresh();
}

// An exhibit's search box. A link from the book's search fills it in.
function searchBox(exhibit, placeholder) {
  const sought = location.hash === `#${exhibit.id}` && new URLSearchParams(location.search).get("find");
  return element("input", { type: "search", placeholder, ariaLabel: placeholder, defaultValue: sought || "" });
}

// How much of an exhibit shows, and why. It is printed too, so that part of a table never passes for the whole.
function countShown(shown, total, noun, query) {
  const count = shown === total ? `${total} ${noun}` : `${shown} of ${total} ${noun}`;
  return query.trim() ? `${count} found by “${query.trim()}”` : count;
}
