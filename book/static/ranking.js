// The ranking, with a switch between views. Its data comes from `report/charts/ranking.py`: for each model, a place
// in each view. Without scripts, a still of the leaders shows instead.

const LEADERS = 20; // models shown at first
const points = (rating) => (Number.isFinite(+rating) ? Math.round(rating).toLocaleString("en") : "unbounded");

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

// The models that a view shows, best first. Those that it does not rate come last.
function modelsShown(models, view, words, showsAll) {
  const rank = (model) => model.places[view]?.rank ?? Number.MAX_SAFE_INTEGER;
  const found = models.filter((model) => words.every((word) => asTyped(model.name).includes(word)));
  return found.sort((a, b) => rank(a) - rank(b)).slice(0, words.length || showsAll ? undefined : LEADERS);
}

// A scale that holds these places, with a few round ticks. An unbounded end runs to its edge.
function scaleOf(places) {
  const ends = places.flatMap((place) => [place?.rating, place?.low, place?.high]).filter(Number.isFinite);
  const [least, most] = ends.length ? [Math.min(...ends), Math.max(...ends)] : [0, 0];
  const margin = Math.max(0.05 * (most - least), 5);
  const [from, span] = [least - margin, most - least + 2 * margin];
  const power = 10 ** Math.floor(Math.log10(span / 3));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= span / 3);
  const ticks = [];
  for (let tick = Math.ceil(from / step) * step; ends.length && tick < from + span; tick += step) ticks.push(tick);
  return { ticks, at: (rating) => `${100 * Math.min(Math.max((rating - from) / span, 0), 1)}%` };
}

function drawPlace(place, firstPlace, { ticks, at }) {
  const upright = (kind, rating, y1, y2) => shape("line", { class: kind, x1: at(rating), x2: at(rating), y1, y2 });
  const marks = ticks.map((tick) => upright("grid", tick, 0, "100%"));
  if (place && "low" in place) {
    marks.push(shape("line", { class: "interval", x1: at(place.low), x2: at(place.high), y1: "50%", y2: "50%" }));
  }
  if (firstPlace && firstPlace !== place) marks.push(upright("start", firstPlace.rating, "22%", "78%"));
  if (place) marks.push(shape("circle", { cx: at(place.rating), cy: "50%", r: 4.5 }));
  return element("span", { className: "plot" }, shape("svg", { "aria-hidden": true }, ...marks));
}

function describePlace(place) {
  if (!place) return "not rated";
  const interval = "low" in place ? `95% interval ${points(place.low)} to ${points(place.high)}` : "no interval";
  return `rank ${place.rank}, rating ${points(place.rating)} (${interval})`;
}

// A row opens, by a click, a tap or a key, on the model's figures in every view.
function drawModel({ name, places }, views, view, scale) {
  const place = places[view];
  const gained = place && places[0] ? places[0].rank - place.rank : 0;
  const summary = element(
    "summary",
    { title: describePlace(place) },
    element("span", { className: "rank" }, place?.rank ?? "–"),
    element("span", { className: "model" }, name),
    drawPlace(place, places[0], scale),
    element("span", { className: "rating" }, place ? points(place.rating) : "–"),
    element("span", { className: "move" }, gained ? `${gained > 0 ? "▲" : "▼"}${Math.abs(gained)}` : ""),
  );
  const figures = views.map((title, index) => element("p", {}, `${title}: ${describePlace(places[index])}`));
  return element("details", {}, summary, ...figures);
}

function drawAxis({ ticks, at }) {
  const labels = ticks.map((tick) => shape("text", { x: at(tick), y: "70%" }, points(tick)));
  const axis = element("span", { className: "plot" }, shape("svg", { "aria-hidden": true }, ...labels));
  const header = (title) => element("span", { className: title.toLowerCase() }, title);
  return element("div", { className: "ranking-axis" }, element("span"), header("Model"), axis, header("Rating"));
}

function drawRanking(holder) {
  const exhibit = holder.closest("figure");
  const { views, models } = JSON.parse(holder.dataset.ranking);
  const radios = views.map((_, index) => element("input", { type: "radio", name: exhibit.id, defaultChecked: !index }));
  const choices = radios.map((radio, index) => element("label", {}, radio, views[index]));
  const box = searchBox(exhibit, "Find a model");
  const showAll = element("input", { type: "checkbox" });
  const [count, rows, key] = [element("output"), element("div"), element("p", { className: "ranking-key" })];
  holder.append(
    element("div", { className: "ranking-views", role: "radiogroup", ariaLabel: "Ranking" }, ...choices),
    element(
      "div",
      { className: "exhibit-controls" },
      box,
      element("label", { hidden: models.length <= LEADERS }, showAll, "Show all"),
      count,
    ),
    rows,
    key,
  );
  exhibit.classList.add("drawn");

  followControls(holder, () => {
    const view = radios.findIndex((radio) => radio.checked);
    const byView = views.map((_, index) => modelsShown(models, index, wordsOf(box.value), showAll.checked));
    // One scale for all the views, so that a switch moves the models and not the axis.
    const scale = scaleOf(byView.flatMap((shown, index) => shown.flatMap(({ places }) => [places[0], places[index]])));
    rows.replaceChildren(drawAxis(scale), ...byView[view].map((model) => drawModel(model, views, view, scale)));
    count.value = countShown(byView[view].length, models.length, "models", box.value);
    const hasIntervals = models.some(({ places }) => places[view] && "low" in places[view]);
    key.replaceChildren(
      hasIntervals ? "Lines are 95% intervals. " : "This view has no intervals. ",
      view ? `A grey tick is the rating under “${views[0]}”, and ▲▼ are the ranks gained or lost. ` : "",
      element("span", { className: "d-print-none" }, "Select a model for its figures."),
    );
  });
}

document.querySelectorAll(".ranking").forEach(drawRanking);
