// Appended to a report. It uses the page as a reader would, and logs what it finds.
addEventListener("load", () => {
  const isDrawn = (svg) =>
    svg.getBoundingClientRect().height > 40 &&
    svg.querySelector("text").getBBox().width > 0 &&
    [...svg.querySelectorAll("path, rect")].filter((shape) => shape.getTotalLength() > 0).length > 1;
  const figures = (test) => [...document.querySelectorAll("svg")].filter(test).map((svg) => svg.closest("figure").id);

  const pairs = document.querySelector(".pairs");
  const dots = () => pairs.closest("figure").querySelector(".dots path").getAttribute("d");
  const choose = (index) => {
    pairs.querySelectorAll("select")[1].selectedIndex = index;
    pairs.dispatchEvent(new Event("change"));
    return dots();
  };
  const [atFirst, other, again] = [dots(), choose(0), choose(1)];

  const table = document.querySelector("[id$=solvers] table");
  table.querySelectorAll("th")[1].click();
  table.querySelectorAll("th")[1].click();
  const column = [...table.tBodies[0].rows].map((row) => Number(row.cells[1].dataset.value));

  let saved = 0;
  HTMLAnchorElement.prototype.click = () => saved++;
  const buttons = document.querySelectorAll(".save button");
  buttons.forEach((button) => button.click());

  const findings = {
    drawn: figures(isDrawn),
    blank: figures((svg) => !isDrawn(svg)),
    requests: performance.getEntriesByType("resource").length,
    foreign: document.querySelectorAll("i, img, script").length - 2,
    works: atFirst !== other && atFirst === again && column[0] > column.at(-1) && saved === buttons.length,
    solvers: [...table.tBodies[0].rows].map((row) => row.cells[0].textContent),
  };
  console.log(`FINDINGS ${JSON.stringify(findings)} END`);
});
