// The table of all instances, whose rows open to show their plans and runs.

const INSTANCES_PER_PAGE = 20;

class InstanceTable {
  constructor(figure, data, prefix) {
    this.figure = figure;
    this.data = data;
    this.anchor = `#${prefix}instance-`;
    for (const [column, { name }] of data.columns.entries()) {
      figure.querySelector("thead tr").append(element("th", { className: this.kind(column) }, name));
    }
    this.view = new TableView(figure, {
      count: data.count,
      pageSize: INSTANCES_PER_PAGE,
      cell: (row, column) => data.cell(row, column),
      elements: (row, isAlone) => this.elements(row, isAlone),
    });
    addEventListener("hashchange", () => this.follow());
    // A link to the present address changes nothing that the browser would tell of.
    addEventListener("click", (event) => event.target.hash === location.hash && this.follow());
    this.follow();
  }

  kind(column) {
    return typeof this.data.columns[column].cells[0] === "string" ? "" : "number";
  }

  // Goes to these rows by way of the address, so that Back returns and a link can be shared.
  visit(rows) {
    const hash = this.anchor + rows.join(",");
    if (hash === location.hash) this.follow();
    else location.hash = hash;
  }

  follow() {
    if (location.hash.startsWith(this.anchor)) {
      this.view.choose(location.hash.slice(this.anchor.length).split(",").map(Number));
      this.figure.scrollIntoView();
    } else if (this.view.chosen) {
      this.view.choose(null);
    }
  }

  elements(row, isOpen) {
    const [name, ...others] = this.data.columns.map((_, column) => this.data.cell(row, column).text);
    const opener = element("button", { ariaExpanded: String(isOpen) }, name);
    const cells = others.map((text, index) => element("td", { className: this.kind(index + 1) }, text));
    const line = element("tr", { className: "instance" }, element("td", {}, opener), ...cells);
    line.addEventListener("click", () => {
      const wasOpen = opener.ariaExpanded === "true";
      opener.ariaExpanded = String(!wasOpen);
      if (wasOpen) line.nextSibling.remove();
      else line.after(this.details(row));
    });
    return isOpen ? [line, this.details(row)] : [line];
  }

  details(row) {
    const plans = this.data.selectors.flatMap((name, selector) => [
      element("h4", {}, `Plan of ${name}`),
      element("ol", { className: "plan" }, ...this.data.planOf(row, selector).map((step) => this.step(step))),
    ]);
    const results = this.data.solvers.map((name, solver) => ({ name, runs: this.data.runsOf(row, solver) }));
    results.sort((a, b) => compareCells(a.runs[0], b.runs[0], this.data.maximize ? -1 : 1));
    const runs = element("ol", { className: "runs" }, ...results.map((result) => this.result(result)));
    const content = element("div", {}, ...plans, element("h4", {}, `Runs (${this.data.unit}), best first`), runs);
    return element("tr", { className: "details" }, element("td", { colSpan: this.data.columns.length }, content));
  }

  step({ solver, text, state }) {
    const name = solver === undefined ? [] : [element("b", {}, this.data.solvers[solver]), " "];
    return element("li", { className: state }, ...name, text);
  }

  result({ name, runs: [result, ...repetitions] }) {
    const item = element("li", {}, element("span", {}, name), element("span", {}, result.text));
    if (result.number === undefined) item.className = "failed";
    else item.style.setProperty("--share", share(this.data.scale, result.number));
    if (repetitions.length > 0) item.append(element("small", {}, repetitions.map((run) => run.text).join(", ")));
    return item;
  }
}
