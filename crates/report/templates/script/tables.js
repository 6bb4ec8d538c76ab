// Searching, sorting and saving tables.

// A shorter table needs no search.
const SEARCHED_FROM = 9;

// The rows of a table as the reader has arranged them. `source` gives their `count`, and for each row its `cell` in
// a column and its `elements`. It may also give a `summary` row that stays last, and a `pageSize`.
class TableView {
  constructor(figure, source, forms) {
    this.source = source;
    this.body = figure.querySelector("tbody");
    this.headings = [...figure.querySelectorAll("th")];
    this.order = Array.from({ length: source.count }, (_, row) => row);
    this.pageSize = source.pageSize ?? source.count + 1;
    // If given, the set of rows to which a plot or a link has led.
    this.chosen = null;
    this.addControls(figure);
    for (const heading of this.headings) {
      heading.tabIndex = 0;
      heading.addEventListener("click", () => this.sortBy(heading));
      heading.addEventListener("keydown", (event) => event.key === "Enter" && this.sortBy(heading));
    }
    offerSaving(figure, (extension) => this.write(extension, forms));
    this.filter();
  }

  addControls(figure) {
    this.search = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search", autocomplete: "off" });
    this.search.addEventListener("input", () => this.choose(null));
    this.status = element("output");
    this.reset = element("button", { textContent: "Show all", onclick: () => this.choose(null) });
    this.previous = element("button", { textContent: "Previous", onclick: () => this.show(this.first - this.pageSize) });
    this.next = element("button", { textContent: "Next", onclick: () => this.show(this.first + this.pageSize) });
    const controls = [this.search, this.status, this.reset, this.previous, this.next];
    const hidden = this.source.count < SEARCHED_FROM && !this.source.pageSize;
    figure.querySelector(".table").before(element("p", { className: "controls", hidden }, ...controls));
  }

  cells(row) {
    return this.headings.map((_, column) => this.source.cell(row, column));
  }

  sortBy(heading) {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of this.headings) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const keys = this.order.map((_, row) => this.source.cell(row, heading.cellIndex));
    this.order.sort((a, b) => compareCells(keys[a], keys[b], sign) || a - b);
    this.filter();
  }

  choose(rows) {
    this.chosen = rows && new Set(rows);
    if (rows) this.search.value = "";
    this.filter();
  }

  // Whether the row holds each of `words`, in any letter case. Figures are not searched.
  matches(row, words) {
    this.texts ??= this.order.map((_, row) => {
      const worded = this.cells(row).filter((cell) => cell.number === undefined);
      return worded.map((cell) => cell.text).join(" ").toLowerCase();
    });
    return words.every((word) => this.texts[row].includes(word));
  }

  filter() {
    const words = this.search.value.toLowerCase().match(/\S+/g);
    this.found = this.order.filter((row) => (this.chosen?.has(row) ?? true) && (!words || this.matches(row, words)));
    this.show(0);
  }

  withSummary(rows) {
    return this.source.summary === undefined ? rows : [...rows, this.source.summary];
  }

  // Shows the page of rows that starts at `first`.
  show(first) {
    this.first = first;
    const rows = this.found.slice(first, first + this.pageSize);
    const isAlone = this.found.length === 1;
    this.body.replaceChildren(...this.withSummary(rows).flatMap((row) => this.source.elements(row, isAlone)));

    const isPaged = this.found.length > this.pageSize;
    const range = isPaged ? `${first + 1}–${first + rows.length} of ` : "";
    const whole = this.found.length < this.source.count ? ` found among ${this.source.count}` : "";
    this.status.value = `${range}${this.found.length} ${isAlone ? "row" : "rows"}${whole}`;
    this.reset.hidden = !this.chosen;
    this.previous.hidden = !isPaged;
    this.next.hidden = !isPaged;
    this.previous.disabled = first === 0;
    this.next.disabled = first + rows.length === this.found.length;
  }

  write(extension, forms) {
    const rows = this.withSummary(this.found);
    if (extension !== "csv") return forms[extension].map((block) => assemble(block, rows)).join("");
    const header = this.headings.map((heading) => ({ text: heading.textContent }));
    return csv([header, ...rows.map((row) => this.cells(row))]);
  }
}

// The source of a table whose rows stand in the page.
function writtenRows(figure) {
  const rows = [...figure.querySelector("tbody").rows];
  const hasSummary = rows.at(-1)?.classList.contains("summary") ?? false;
  return {
    count: rows.length - hasSummary,
    summary: hasSummary ? rows.length - 1 : undefined,
    elements: (row) => [rows[row]],
    cell(row, column) {
      const { textContent, dataset } = rows[row].cells[column];
      return { text: textContent, number: dataset.value && Number(dataset.value), rank: dataset.rank && Number(dataset.rank) };
    },
  };
}
