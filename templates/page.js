"use strict";
const PAGE_SIZE = 50;
// A printout has every matching row, up to so many.
const MOST_PRINTED = 2000;
const FACES = { A: 1, T: 10, J: 11, Q: 12, K: 13 };
const byId = (id) => document.getElementById(id);
const grouped = (count) => count.toLocaleString("en");
const { kind, noun, rated, deck } = byId("data").dataset;
const form = byId("controls");

function element(parent, name, text, className) {
  const child = parent.appendChild(document.createElement(name));
  child.textContent = text ?? "";
  if (className) child.className = className;
  return child;
}

// What a row holds, and how it is shown.

function percent(share) {
  const text = (100 * share).toFixed(2) + "%";
  if (text === "100.00%" && share < 1) return ">99.99%";
  return text === "0.00%" && share > 0 ? "<0.01%" : text;
}

function showDifficulty(row, cell) {
  cell.textContent = row.difficulty === null ? "" : row.difficulty.toFixed(3) + " ";
  element(cell, "small", row.tier ?? "unsolvable");
}

function showSolutions(row, cell) {
  if (row.ways === 0) return;
  const details = element(cell, "details");
  details.open = row.isOpen ?? isRevealed;
  element(details, "summary", "Show").addEventListener("click", () => { row.isOpen = !details.open; });
  row.expressions.forEach((expression) => element(details, "code", expression));
  if (row.ways > row.expressions.length) element(details, "small", `and ${grouped(row.ways - row.expressions.length)} more`);
}

// The short lists have solutions too. Each stays as the reader leaves it until the box changes.
let isRevealed = false;
function followRevealBox() {
  if (isRevealed === Boolean(form.elements.reveal?.checked)) return;
  isRevealed = !isRevealed;
  rows.forEach((row) => delete row.isOpen);
  for (const details of document.querySelectorAll(".grid details")) details.open = isRevealed;
}

// A column is sorted by its `key`, at first from the highest down unless it `rises`.
const HAND = { heading: "Hand", key: "index", rises: true, text: (row) => row.hand };
const TARGET = { heading: "Target", key: "target", rises: true, text: (row) => row.target };
const VERDICT = rated === "true"
  ? [{ heading: "Ways", key: "ways", text: (row) => grouped(row.ways) }, { heading: "Difficulty", key: "difficulty", show: showDifficulty }]
  : [{ heading: "Solvable", key: "ways", text: (row) => (row.ways > 0 ? "yes" : "no") }];
const RATING = [
  ...VERDICT,
  { heading: "Tags", style: "words", text: (row) => row.tags },
  { heading: "Solution", style: "solution", show: showSolutions },
];
const share = (heading, key) => ({ heading, key, text: (row) => (row[key] === null ? "" : percent(row[key])) });
const solvable = (heading) => ({ heading, key: "solvable", text: (row) => grouped(row.solvable) });
const HAND_FIELDS = ["hand", "target", "ways", "difficulty", "tier", "tags", "expressions"];
const TARGET_FIELDS = ["target", "solvable", "ofHands", "ofDeals", "interval"];
const [fields, columns] = {
  hands: [HAND_FIELDS, [HAND, ...RATING]],
  puzzles: [HAND_FIELDS, [HAND, TARGET, ...RATING]],
  targets: [TARGET_FIELDS, [TARGET, solvable("Hands"), share("Of hands", "ofHands"), share("Of deals", "ofDeals")]],
  estimates: [TARGET_FIELDS, [TARGET, solvable("Deals"), share("Of deals", "ofDeals"), { heading: "95% interval", text: (row) => row.interval }]],
  verdicts: [["target", "ways"], [TARGET, ...VERDICT]],
}[kind];

const rows = JSON.parse(byId("data").textContent).map((values, index) => {
  const row = Object.fromEntries(fields.map((field, at) => [field, values[at]]));
  return { ...row, index, cards: row.hand?.split(" ").map(Number) ?? [] };
});
// The rows may be only a sample or a shard, so they cannot say which cards there are.
const deckSpans = deck?.split(",").map((item) => item.split("-").map((end) => parseInt(end)));
const isInDeck = (card) => deckSpans.some(([first, last = first]) => first <= card && card <= last);

// Each filter turns what its control holds into a test and its name, or into why nothing can match.

// A number is one card. But if it stands alone and the deck lacks it, it may be cards run together, as 8383 is.
function readCards(word, isAlone) {
  const parts = word.toUpperCase().match(isInDeck(0) ? /./g : /10|./g).map((part) => FACES[part] ?? Number(part));
  const isOneCard = /^\d+$/.test(word) && (!isAlone || isInDeck(Number(word)) || !parts.every(isInDeck));
  return isOneCard ? [Number(word)] : parts;
}

function byCards(text) {
  const words = text.split(/[\s,;()[\]]+/).filter(Boolean);
  const stray = words.find((word) => !/^[\dATJQK]+$/i.test(word));
  if (stray) return { fault: `“${stray}” is not a card. Type numbers with spaces between them, or A, T, J, Q and K.` };
  const cards = words.flatMap((word) => readCards(word, words.length === 1));
  const [ascending, size] = [[...cards].sort((a, b) => a - b), rows[0]?.cards.length];
  if (cards.length > size) return { fault: `That reads as the ${cards.length} cards ${cards.join(" ")}, and a hand has ${size}.` };
  const lacking = [...new Set(ascending)].filter((card) => !isInDeck(card));
  if (lacking.length) {
    const none = `no card ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(lacking.map(String))}`;
    return { fault: cards.length === size ? `This deck has no hand ${ascending.join(" ")}: it has ${none}.` : `This deck has ${none}.` };
  }
  const copies = (list, card) => list.filter((other) => other === card).length;
  return { name: `holding ${cards.join(" ")}`, test: (row) => cards.every((card) => copies(row.cards, card) >= copies(cards, card)) };
}

function byTarget(text) {
  const items = text.replace(/\s*[-–]\s*/g, "-").split(/[\s,;]+/).filter(Boolean);
  const stray = items.find((item) => !/^\d+(-\d*)?$/.test(item));
  if (stray) return { fault: `“${stray}” is not a target. Type a number, or a range such as 10-20.` };
  const spans = items.map((item) => item.split("-")).map(([first, last = first]) => [Number(first), Number(last || Infinity)]);
  return { name: `target ${items.join(", ")}`, test: (row) => spans.some(([first, last]) => first <= row.target && row.target <= last) };
}

const byTier = (tier) => ({ name: tier, test: (row) => tier === row.tier || tier === (row.ways > 0 ? "solvable" : "unsolvable") });

function byTag(choice) {
  const tag = choice.replace("not ", "");
  // Tags are facts about solvable puzzles only.
  return { name: choice, test: (row) => row.ways > 0 && row.tags.split(" ").includes(tag) === (tag === choice) };
}

const FILTERS = { cards: byCards, target: byTarget, tier: byTier, tag: byTag };

// The view. It is kept in the address, so that Back, a reload or a copied link gives it again.

let [sorted, rising, page] = [columns[0], true, 1];
let [filters, found] = [[], rows];
const pages = () => Math.max(1, Math.ceil(found.length / PAGE_SIZE));

function search() {
  const chosen = [...new FormData(form)].filter(([name, value]) => FILTERS[name] && value.trim());
  filters = chosen.map(([name, value]) => FILTERS[name](value));
  // A row with no such value comes last in either direction.
  const compare = ({ [sorted.key]: a }, { [sorted.key]: b }) => (a === null) - (b === null) || (rising ? a - b : b - a);
  found = rows.filter((row) => filters.every((filter) => filter.test?.(row))).sort(compare);
}

function describe(start, shown) {
  const fault = filters.find((filter) => filter.fault)?.fault;
  if (fault) return fault;
  const all = `${grouped(rows.length)} ${noun}${rows.length === 1 ? "" : "s"}`;
  const matching = filters.length ? `${grouped(found.length)} of ${all}: ${filters.map((filter) => filter.name).join("; ")}.` : all + ".";
  const order = ` By ${sorted.heading.toLowerCase()}, ${rising ? "lowest" : "highest"} first.`;
  const part = shown < found.length ? ` Rows ${grouped(start + 1)} to ${grouped(start + shown)}.` : "";
  return matching + (found.length > 1 ? order : "") + part;
}

function show(start, most) {
  const [body, shown] = [document.querySelector("#rows tbody"), found.slice(start, start + most)];
  body.replaceChildren();
  for (const row of shown) {
    const line = element(body, "tr");
    for (const column of columns) {
      const cell = element(line, "td", column.text?.(row), column.style);
      column.show?.(row, cell);
    }
  }
  byId("count").textContent = describe(start, shown.length);
}

function turnTo(wanted) {
  page = Math.min(Math.max(1, Math.floor(wanted) || 1), pages());
  show((page - 1) * PAGE_SIZE, PAGE_SIZE);
  for (const column of columns) {
    if (column === sorted) column.cell.setAttribute("aria-sort", rising ? "ascending" : "descending");
    else column.cell.removeAttribute("aria-sort");
  }
  byId("pager").hidden = pages() === 1;
  Object.assign(byId("page"), { value: page, max: pages() });
  byId("pages").textContent = grouped(pages());
  // A button that was really disabled would drop the keyboard's place.
  for (const button of byId("pager").querySelectorAll("button")) button.setAttribute("aria-disabled", pageOf(button) === page);
}

const pageOf = (button) => ({ first: 1, previous: Math.max(1, page - 1), next: Math.min(pages(), page + 1), last: pages() })[button.value];

function save() {
  const view = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  if (sorted !== columns[0] || !rising) view.set("sort", (rising ? "" : "-") + sorted.key);
  if (page > 1) view.set("page", page);
  history.replaceState(null, "", String(view) ? "#" + view : location.href.split("#")[0]);
}

function restore() {
  const view = new URLSearchParams(location.hash.slice(1));
  for (const control of form.elements) {
    if (control.type === "checkbox") control.checked = view.has(control.name);
    else control.value = view.get(control.name) ?? "";
  }
  const order = view.get("sort") ?? "";
  sorted = columns.find((column) => column.key === order.replace("-", "")) ?? columns[0];
  rising = !order.startsWith("-");
  followRevealBox();
  search();
  turnTo(Number(view.get("page")));
}

function searchAgain() {
  search();
  turnTo(1);
  save();
}

function goTo(wanted) {
  turnTo(wanted);
  save();
  if (byId("count").getBoundingClientRect().top < 0) byId("count").scrollIntoView();
}

for (const column of columns) {
  column.cell = element(document.querySelector("#rows thead tr"), "th", "", column.style);
  // Chromium leaves buttons out of the headings that it repeats on each printed page.
  element(column.cell, "span", column.heading, column.key && "printed");
  if (!column.key) continue;
  element(column.cell, "button", column.heading).addEventListener("click", () => {
    [sorted, rising] = [column, column === sorted ? !rising : Boolean(column.rises)];
    searchAgain();
  });
}
const tags = [...new Set(rows.flatMap((row) => row.tags?.split(" ")))].filter(Boolean).sort();
[...tags, ...tags.map((tag) => "not " + tag)].forEach((tag) => element(form.elements.tag, "option", tag));

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target.name !== "reveal") return searchAgain();
  // The short lists are above the box, and must not push it from under the pointer.
  const top = target.getBoundingClientRect().top;
  followRevealBox();
  goTo(page);
  scrollBy(0, target.getBoundingClientRect().top - top);
});
for (const button of byId("pager").querySelectorAll("button")) button.addEventListener("click", () => goTo(pageOf(button)));
byId("page").addEventListener("change", () => goTo(byId("page").valueAsNumber));
addEventListener("beforeprint", () => found.length <= MOST_PRINTED && show(0, MOST_PRINTED));
addEventListener("afterprint", () => turnTo(page));
addEventListener("hashchange", restore);
addEventListener("pageshow", restore);
restore();
