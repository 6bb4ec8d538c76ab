// Drawing the dots of instances, and answering the pointer and the menus of plots.

// How far beyond the end of its axis a failure is drawn, as a share of the axis.
const FAILED = {{ crate::plot::FAILED }};
// How many pixels from a dot the pointer still finds it.
const REACH = 12;
const HIGHLIGHT = "{{ crate::plot::style::HIGHLIGHT }}";

const tip = document.body.appendChild(element("div", { className: "tip", hidden: true }));

function showTip(event, text) {
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  tip.style.translate = `${Math.max(0, Math.min(event.clientX + 14, room))}px ${event.clientY + 16}px`;
}

function pointIn(shape, event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(shape.getScreenCTM().inverse());
}

// The dots of the plots of one figure.
class Clouds {
  constructor(figure, data, table) {
    this.data = data;
    // Small maps share their background, so dots are kept by their recipe.
    this.placed = new Map();
    for (const path of figure.querySelectorAll("[data-cloud]")) this.draw(path);
    for (const svg of figure.querySelectorAll("svg")) {
      svg.addEventListener("pointermove", (event) => {
        const rows = this.rowsAt(svg, event);
        svg.classList.toggle("pointing", rows.length > 0);
        showTip(event, this.describe(rows));
      });
      svg.addEventListener("click", (event) => {
        const rows = this.rowsAt(svg, event);
        tip.hidden = true;
        if (rows.length > 0) table.visit(rows);
      });
    }
  }

  draw(path) {
    const recipe = path.dataset.cloud;
    if (!this.placed.has(recipe)) this.placed.set(recipe, this.place(JSON.parse(recipe)));
    path.setAttribute("d", this.placed.get(recipe).outline);
  }

  place({ x, y, scale, frame, mark, winners }) {
    const wanted = winners && new Set(winners);
    const drawn = new Map();
    for (let row = 0; row < this.data.count; row++) {
      if (wanted && !wanted.has(this.data.winners[row])) continue;
      const values = [this.data.value(row, x), this.data.value(row, y)];
      if (values.some(Number.isNaN)) continue;
      const [across, up] = values.map((value) => (Number.isFinite(value) ? share(scale, value) : FAILED));
      const left = frame.corner[0] + across * frame.size[0];
      const top = frame.corner[1] + (1 - up) * frame.size[1];
      const square = Math.trunc(left / mark.grid) * 4096 + Math.trunc(top / mark.grid);
      if (!drawn.has(square)) drawn.set(square, { x: Math.round(left), y: Math.round(top), rows: [] });
      drawn.get(square).rows.push(row);
    }
    const dots = [...drawn.values()];
    // The grey background of a small map gives way to the dots on top of it.
    const handicap = "map" in x && !winners ? 3 : 0;
    return { dots, handicap, outline: dots.map((dot) => `M${dot.x} ${dot.y}${mark.shape}`).join("") };
  }

  // The instances of the dot that is nearest to the pointer.
  rowsAt(svg, event) {
    let nearest = REACH;
    let rows = [];
    for (const path of svg.querySelectorAll("[data-cloud]")) {
      const point = pointIn(path, event);
      const { dots, handicap } = this.placed.get(path.dataset.cloud);
      for (const dot of dots) {
        if (Math.abs(dot.x - point.x) > REACH) continue;
        const distance = Math.hypot(dot.x - point.x, dot.y - point.y) + handicap;
        if (distance > nearest) continue;
        rows = distance < nearest ? dot.rows : rows.concat(dot.rows);
        nearest = distance;
      }
    }
    return [...new Set(rows)];
  }

  describe(rows) {
    const names = rows.slice(0, 3).map((row) => this.data.cell(row, 0).text);
    if (rows.length > names.length) names.push(`and ${rows.length - names.length} more`);
    return names.join("\n");
  }
}

// Has the scatter plot of `figure` show what its two menus say.
function offerPairs(figure, clouds) {
  figure.querySelector(".pairs").addEventListener("change", () => {
    const [x, y] = [...figure.querySelectorAll("select")].map((menu) => menu.selectedOptions[0]);
    clouds.placed.clear();
    for (const svg of figure.querySelectorAll("svg")) {
      const path = svg.querySelector("[data-cloud]");
      const recipe = { ...JSON.parse(path.dataset.cloud), x: JSON.parse(x.value), y: JSON.parse(y.value) };
      path.dataset.cloud = JSON.stringify(recipe);
      clouds.draw(path);
      svg.querySelector(".x-label text").textContent = x.dataset.label;
      svg.querySelector(".y-label text").textContent = y.dataset.label;
    }
  });
}

// Adds a menu that makes any line of `figure` stand out.
function offerHighlight(figure) {
  const groups = [...figure.querySelectorAll(".curves")];
  const names = [...groups[0].children].map((curve) => curve.textContent);
  if (names.length < 3) return;
  const options = names.map((name, index) => new Option(name, index)).sort((a, b) => byName(a.text, b.text));
  const menu = element("select", { autocomplete: "off" }, new Option("none", ""), ...options);
  menu.addEventListener("change", () => {
    for (const old of figure.querySelectorAll(".highlight")) old.remove();
    if (menu.value === "") return;
    for (const group of groups) group.after(highlighted(group.children[menu.value]));
  });
  figure.querySelector(".save").before(element("p", { className: "find" }, element("label", {}, "Highlight ", menu)));
}

// A copy of `curve` in a colour of its own, with its name, which a saved plot needs.
function highlighted(curve) {
  const copy = curve.cloneNode(true);
  copy.classList.add("highlight");
  const line = copy.querySelector("path");
  line.setAttribute("stroke", HIGHLIGHT);
  line.setAttribute("stroke-width", 3);
  const label = copy.appendChild(document.createElementNS(copy.namespaceURI, "text"));
  label.textContent = curve.textContent;
  for (const [name, value] of Object.entries({ x: 64, y: 14, fill: HIGHLIGHT, "font-weight": "bold" })) {
    label.setAttribute(name, value);
  }
  return copy;
}

// Names the two solvers of the square under the pointer.
function explainCorrelations(figure) {
  const svg = figure.querySelector("svg");
  const labels = [...svg.querySelector(".rows").children];
  const names = labels.map((label) => (label.querySelector("title") ?? label).textContent);
  const centres = [...svg.querySelectorAll(".rows text")].map((text) => Number(text.getAttribute("y")));
  svg.addEventListener("pointermove", (event) => {
    const value = event.target.closest("[data-correlation]")?.dataset.correlation;
    const { x, y } = pointIn(svg, event);
    const pair = [y, x].map((place) => names[Math.round((place - centres[0]) / (centres[1] - centres[0]))]);
    showTip(event, value && `${pair.join("\n")}\nCorrelation ${value}`);
  });
}
