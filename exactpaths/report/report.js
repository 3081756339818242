"use strict";
// Shows the figures that pairs.py wrote. Names reach the page only as text nodes.

const { names, pairs, length } = JSON.parse(document.getElementById("data").textContent);
const [first, second, network, headline, details, drawn] = [
  "first", "second", "network", "headline", "details", "drawn",
].map((id) => document.getElementById(id));
const pictures = [...network.querySelectorAll("svg")];
const FLOWS_DRAWN = 30;
const ROWS_OPEN = 8;

// For each variable, its pair with each partner.
const partners = names.map(() => new Map());
for (const pair of pairs) {
  partners[pair.x].set(pair.y, pair);
  partners[pair.y].set(pair.x, pair);
}
const pickable = [...names.keys()].filter((variable) => partners[variable].size);
let picked = [];

// The same figures, read from the other end.
function reversed(pair) {
  const turned = ([tail, head, ...rest]) => [head, tail, ...rest];
  return {
    ...pair,
    x: pair.y,
    y: pair.x,
    paths: pair.paths.map(([variables, ...rest]) => [[...variables].reverse(), ...rest]),
    flows: pair.flows.map(turned),
    groups: pair.groups.map(turned),
  };
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes) {
  const made = document.createElementNS(pictures[0].namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// Tables

function row(label, [number, share, length]) {
  const bar = element("i", { className: length < 0 ? "negative" : "" });
  bar.style.width = `${Math.abs(length)}%`;
  return element(
    "tr", {},
    element("td", {}, label),
    element("td", { className: "number" }, number),
    element("td", { className: "number" }, share),
    element("td", { className: "bar" }, bar),
  );
}

function table([label, quantity], rows, sums = []) {
  const heading = (text, className) => element("th", { scope: "col", className }, text);
  const headings = [heading(label, ""), heading(quantity, "number"), heading("share", "number")];
  return element(
    "table", {},
    element("thead", {}, element("tr", {}, ...headings, element("td", { className: "bar" }))),
    element("tbody", {}, ...rows),
    element("tfoot", {}, ...sums),
  );
}

function flowSection(title, rows, note = "") {
  if (!rows.length) return [];
  const headings = ["edge", "flow"];
  const parts = [element("h4", {}, title), table(headings, rows.slice(0, ROWS_OPEN))];
  if (rows.length > ROWS_OPEN) {
    const rest = rows.slice(ROWS_OPEN);
    const summary = element("summary", {}, `${rest.length} more`);
    parts.push(element("details", {}, summary, table(headings, rest), element("p", {}, note)));
  }
  return parts;
}

function pathButton(pair, [variables, edges]) {
  const button = element("button", { type: "button" }, variables.map((v) => names[v]).join(" – "));
  button.setAttribute("aria-pressed", false);
  button.addEventListener("click", () => {
    const show = button.getAttribute("aria-pressed") === "false";
    for (const each of details.querySelectorAll("button")) {
      each.setAttribute("aria-pressed", show && each === button);
    }
    if (show) drawPath(variables, edges);
    else drawFlow(pair);
    if (show && network.getBoundingClientRect().top < 0) network.scrollIntoView();
  });
  return button;
}

function showPair(pair) {
  const flowRows = (flows) =>
    flows.map(([tail, head, , ...figures]) => row(`${names[tail]} → ${names[head]}`, figures));
  const paths = pair.paths.map((path) => row(pathButton(pair, path), path.slice(2)));
  const sums = pair.sums.map(([words, ...figures]) => row(words, figures));
  const groups = pair.groups.map(([tail, head, ...figures]) => row(`${tail} → ${head}`, figures));
  const hint = paths.length ? "Choose a path to see it on the network." : `No path${length} joins them.`;
  headline.textContent = pair.title;
  details.replaceChildren(
    element("h4", {}, `Strongest paths${length}`),
    element("p", { className: "hint" }, hint),
    table(["path", "weight"], paths, sums),
    ...flowSection("Flow through all paths, by edge", flowRows(pair.flows), pair.unlisted),
    ...flowSection(`Flow out of ${names[pair.x]}`, flowRows(pair.flows.filter((f) => f[0] === pair.x))),
    ...flowSection(`Flow into ${names[pair.y]}`, flowRows(pair.flows.filter((f) => f[1] === pair.y))),
    ...flowSection("Flow between groups", groups),
  );
  drawFlow(pair);
}

// The network

// A network of dots closes in on the variables that matter. Returns how much smaller marks must be.
function zoom(picture, variables) {
  if (!picture.querySelector(".tag")) return 1;
  picture.dataset.whole ??= picture.getAttribute("viewBox");
  let box = picture.dataset.whole.split(" ").map(Number);
  let scale = 1;
  if (variables.length > 1) {
    const nodes = picture.querySelectorAll(".node");
    const places = variables.map((variable) => nodes[variable].transform.baseVal[0].matrix);
    const sides = [places.map((place) => place.e), places.map((place) => place.f)];
    const shares = sides.map((side, i) => (Math.max(...side) - Math.min(...side)) / box[i + 2]);
    scale = Math.min(1, Math.max(0.15, 1.2 * Math.max(...shares)));
    const size = box.slice(2).map((length) => scale * length);
    box = [...sides.map((side, i) => (Math.max(...side) + Math.min(...side) - size[i]) / 2), ...size];
  }
  picture.setAttribute("viewBox", box.join(" "));
  picture.style.setProperty("--scale", scale);
  return scale;
}

// `strokes` gives the shapes to lay over one picture, whose other edges fade.
function highlight(variables, words, strokes) {
  drawn.textContent = words;
  network.classList.toggle("picked", variables.length > 0);
  for (const picture of pictures) {
    picture.querySelector(".overlay").replaceChildren(...strokes(picture, zoom(picture, variables)));
    for (const node of picture.querySelectorAll(".node")) {
      node.classList.toggle("involved", variables.includes(Number(node.dataset.variable)));
    }
  }
}

function curve(picture, edge) {
  return picture.querySelector(`.edges [data-edge="${edge}"]`);
}

function copy(original, width, className) {
  return shape("path", { d: original.getAttribute("d"), "stroke-width": width, class: className });
}

function sign(original) {
  return original.classList.contains("negative") ? "negative" : "positive";
}

// An arrowhead halfway along a curve, which is a parabola and there runs parallel to its chord.
function arrowhead(original, tail, size, className) {
  const [x0, y0, x1, y1, x2, y2] = original.getAttribute("d").match(/-?\d+/g).map(Number);
  const turn = Number(original.dataset.from) === tail ? 0 : 180;
  const angle = (Math.atan2(y2 - y0, x2 - x0) * 180) / Math.PI + turn;
  const middle = `${(x0 + 2 * x1 + x2) / 4} ${(y0 + 2 * y1 + y2) / 4}`;
  return shape("polygon", {
    points: `${size},0 ${-size},${0.75 * size} ${-size},${-0.75 * size}`,
    transform: `translate(${middle}) rotate(${angle})`,
    class: className,
  });
}

function drawFlow(pair) {
  const flows = pair.flows.slice(0, FLOWS_DRAWN).filter((flow) => flow[5]).reverse();
  const variables = [pair.x, pair.y, ...flows.flatMap((flow) => flow.slice(0, 2))];
  highlight(variables, "Arrows are the largest flows.", (picture, scale) =>
    flows.flatMap(([tail, , edge, , , length]) => {
      const width = 0.5 + 7 * (Math.abs(length) / 100) ** 0.8;
      const className = length < 0 ? "negative" : "positive";
      const original = curve(picture, edge);
      return [
        copy(original, scale * width, className),
        arrowhead(original, tail, scale * (5 + 0.8 * width), className),
      ];
    }),
  );
}

function drawPath(variables, edges) {
  highlight(variables, "Lines are the edges of the chosen path.", (picture, scale) =>
    edges.map((edge) => curve(picture, edge)).map((each) => copy(each, 4 * scale, sign(each))),
  );
}

function drawNeighbours(variable) {
  const edgesOf = (picture) => [
    ...picture.querySelectorAll(`.edges :is([data-from="${variable}"], [data-to="${variable}"])`),
  ];
  highlight([variable, ...partners[variable].keys()], "Lines are partial correlations.", (picture) =>
    edgesOf(picture).map((each) => copy(each, each.getAttribute("stroke-width"), sign(each))),
  );
}

// Picking

function fill(select, variables, chosen) {
  const options = variables.map((variable) => new Option(names[variable], variable));
  select.replaceChildren(new Option("", ""), ...options);
  select.value = chosen ?? "";
}

function pick(...variables) {
  picked = variables;
  const [x, y] = picked;
  first.value = x ?? "";
  fill(second, picked.length ? pickable.filter((other) => partners[x].has(other)) : [], y);
  for (const node of network.querySelectorAll(".node")) {
    node.setAttribute("aria-pressed", picked.includes(Number(node.dataset.variable)));
  }
  if (picked.length === 2) {
    const pair = partners[x].get(y);
    return showPair(pair.x === x ? pair : reversed(pair));
  }
  details.replaceChildren();
  headline.textContent = picked.length ? `Now pick a variable to pair with ${names[x]}.` : "Pick two variables.";
  if (picked.length) drawNeighbours(x);
  else highlight([], "Lines are partial correlations.", () => []);
}

function pickOnNetwork(variable) {
  if (!partners[variable].size) return;
  if (picked.length === 1 && picked[0] === variable) pick();
  else if (picked.length === 1 && partners[picked[0]].has(variable)) pick(picked[0], variable);
  else pick(variable);
}

first.addEventListener("change", () => {
  const x = Number(first.value);
  if (first.value === "") pick();
  else if (partners[x].has(picked[1])) pick(x, picked[1]);
  else pick(x);
});
second.addEventListener("change", () => {
  if (second.value === "") pick(picked[0]);
  else pick(picked[0], Number(second.value));
});
document.getElementById("clear").addEventListener("click", () => pick());

// The network is one stop for the Tab key; the arrow keys move within it.
for (const picture of pictures) {
  const all = [...picture.querySelectorAll(".node")];
  all.forEach((node, variable) => node.setAttribute("aria-disabled", !partners[variable].size));
  const nodes = pickable.map((variable) => all[variable]);
  nodes.forEach((node, place) => {
    node.tabIndex = place ? -1 : 0;
    node.addEventListener("click", () => pickOnNetwork(pickable[place]));
    node.addEventListener("keydown", (event) => {
      const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
      if (step) {
        const next = nodes.at((place + step) % nodes.length);
        for (const each of nodes) each.tabIndex = each === next ? 0 : -1;
        next.focus();
      } else if (event.key === "Enter" || event.key === " ") pickOnNetwork(pickable[place]);
      else if (event.key === "Escape") pick();
      else return;
      event.preventDefault();
    });
  });
}

document.getElementById("filter").addEventListener("input", (event) => {
  const wanted = event.target.value.trim().toLowerCase();
  for (const line of document.querySelectorAll("#edges tbody tr")) {
    const ends = [...line.cells].slice(0, 2).map((cell) => cell.textContent.toLowerCase());
    line.hidden = !ends.some((name) => name.includes(wanted));
  }
});

fill(first, pickable);
pick(pairs[0].x, pairs[0].y);
