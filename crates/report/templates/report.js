// The page is complete without this script, which adds saving, sorting and the choice of a pair.
"use strict";

for (const button of document.querySelectorAll(".save button")) {
  button.addEventListener("click", () => {
    const figure = button.closest("figure");
    const text = button.dataset.text ?? new XMLSerializer().serializeToString(figure.querySelector("svg"));
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text]));
    link.download = `${figure.id}.${button.dataset.extension}`;
    link.click();
  });
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const compare = (a, b) =>
      "value" in a.dataset ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent);
    const body = heading.closest("table").tBodies[0];
    const column = heading.cellIndex;
    body.append(...[...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
  });
}

for (const pairs of document.querySelectorAll(".pairs")) {
  const figure = pairs.closest("figure");
  const [across, up] = pairs.querySelectorAll("select");
  for (const option of across.options) up.append(option.cloneNode(true));
  up.selectedIndex = 1;
  pairs.addEventListener("change", () => {
    const [x, y] = [across, up].map((select) => select.selectedOptions[0].dataset);
    const heights = y.offsets.split(" ");
    const dots = new Set(x.offsets.split(" ").map((offset, row) => `M${offset} ${heights[row]}h0`));
    figure.querySelector(".dots path").setAttribute("d", [...dots].join(""));
    figure.querySelector(".x-label text").textContent = x.label;
    figure.querySelector(".y-label text").textContent = y.label;
  });
}
