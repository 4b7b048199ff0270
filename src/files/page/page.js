"use strict";
const PAGE_SIZE = 50;
const FACES = { A: 1, T: 10, J: 11, Q: 12, K: 13 };
const byId = (id) => document.getElementById(id);
// Each row is [hand, solutions, difficulty, tier, tags, expressions], in ascending order of hand.
const hands = JSON.parse(byId("data").textContent).map((row, index) => ({ row, index, cards: row[0].split(" ").map(Number) }));
let column = 0;
let direction = 1;
let shown = PAGE_SIZE;

function element(parent, name, text, className) {
  const child = parent.appendChild(document.createElement(name));
  child.textContent = text ?? "";
  if (className) child.className = className;
  return child;
}

function matches({ row, cards }, wanted) {
  const copies = (list, card) => list.filter((other) => other === card).length;
  const [tier, tag] = [byId("tier").value, byId("tag").value];
  const hasTag = row[4].split(" ").includes(tag.replace("not ", ""));
  return wanted.every((card) => copies(cards, card) >= copies(wanted, card))
    && (!tier || tier === (row[3] ?? "unsolvable") || (tier === "solvable" && row[1] > 0))
    && (!tag || hasTag !== tag.startsWith("not "));
}

function compare(a, b) {
  if (column === 0) return direction * (a.index - b.index);
  const [x, y] = [a.row[column], b.row[column]];
  // A hand with no difficulty comes last in either direction.
  return (x === null) - (y === null) || direction * (x - y) || a.index - b.index;
}

function addRow(body, [hand, solutions, difficulty, tier, tags, expressions]) {
  const row = element(body, "tr");
  element(row, "td", hand);
  element(row, "td", solutions.toLocaleString("en"));
  element(element(row, "td", difficulty === null ? "" : difficulty.toFixed(3) + " "), "small", tier ?? "unsolvable");
  element(row, "td", tags, "words");
  const cell = element(row, "td", "", "solution");
  if (solutions === 0) return;
  const details = element(cell, "details");
  details.open = byId("reveal").checked;
  element(details, "summary", "Show");
  expressions.forEach((expression) => element(details, "code", expression));
  if (solutions > expressions.length) element(details, "small", `and ${(solutions - expressions.length).toLocaleString("en")} more`);
}

function render() {
  const words = byId("search").value.toUpperCase().match(/\d+|[A-Z]/g) ?? [];
  const wanted = words.map((word) => FACES[word] ?? Number(word));
  const found = hands.filter((hand) => matches(hand, wanted)).sort(compare);
  const body = document.querySelector("#hands tbody");
  body.replaceChildren();
  found.slice(0, shown).forEach(({ row }) => addRow(body, row));
  const part = found.length > shown ? `; the first ${shown} are shown` : "";
  byId("count").textContent = `${found.length.toLocaleString("en")} of ${hands.length.toLocaleString("en")} hands match${part}.`;
  byId("more").hidden = found.length <= shown;
}

const tags = [...new Set(hands.flatMap(({ row }) => row[4].split(" ")))].filter(Boolean).sort();
[...tags, ...tags.map((tag) => "not " + tag)].forEach((tag) => element(byId("tag"), "option", tag));
byId("controls").addEventListener("submit", (event) => event.preventDefault());
byId("controls").addEventListener("input", () => { shown = PAGE_SIZE; render(); });
byId("more").addEventListener("click", () => { shown += 4 * PAGE_SIZE; render(); });
for (const button of document.querySelectorAll("#hands th button")) {
  button.addEventListener("click", () => {
    const chosen = Number(button.dataset.column);
    direction = chosen === column ? -direction : chosen === 0 ? 1 : -1;
    column = chosen;
    document.querySelectorAll("#hands th").forEach((heading) => heading.removeAttribute("aria-sort"));
    button.parentNode.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    render();
  });
}
render();
