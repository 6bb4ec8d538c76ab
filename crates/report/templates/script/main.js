// Bringing each chapter to life.

for (const chapter of document.querySelectorAll("article")) {
  const { forms, instances } = JSON.parse(chapter.querySelector("script").textContent);
  const data = instances && new InstanceData(instances);
  const table = data && new InstanceTable(chapter.querySelector(".instances"), data, chapter.dataset.prefix);

  for (const figure of chapter.querySelectorAll("figure.tabular")) {
    new TableView(figure, writtenRows(figure), forms[figure.id]);
  }
  for (const figure of chapter.querySelectorAll("figure.plot")) {
    const clouds = figure.querySelector("[data-cloud]") && new Clouds(figure, data, table);
    if (figure.querySelector(".pairs")) offerPairs(figure, clouds);
    if (figure.querySelector(".curves")) offerHighlight(figure);
    if (figure.querySelector("[data-correlation]")) explainCorrelations(figure);
    figure.addEventListener("pointerleave", () => (tip.hidden = true));
    offerSaving(figure, () => new XMLSerializer().serializeToString(figure.querySelector("svg")));
  }
}
