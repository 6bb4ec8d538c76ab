// Reading the data of a chapter, and making elements. The user's text only ever becomes a text node.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

// A cell has a `text`. A figure also has a `number`, and words among figures have a `rank`. Either is NaN if unknown.
function readCell(stored) {
  if (typeof stored === "string") return { text: stored };
  if (typeof stored === "number") return { text: String(stored), number: stored };
  const [text, number, rank] = stored;
  return rank === undefined ? { text, number: number ?? NaN } : { text, rank: rank ?? NaN };
}

// Figures ascending if `sign` is 1, and descending if it is -1. Unknown ones come last either way.
function compareCells(a, b, sign) {
  const first = a.number ?? a.rank;
  const second = b.number ?? b.rank;
  if (first === undefined || second === undefined) return sign * byName(a.text, b.text);
  if (Number.isNaN(first) || Number.isNaN(second)) return Number.isNaN(first) - Number.isNaN(second);
  return sign * (first - second);
}

// Lists of entries from a dictionary. Each entry is a code in base 36, and a `+` joins those of one list.
class CodedLists {
  constructor({ entries, width, codes, count }) {
    Object.assign(this, { entries, width, codes });
    this.starts = new Uint32Array(count + 1);
    let place = 0;
    for (let list = 1; list <= count; list++) {
      place += width;
      while (codes[place] === "+") place += width + 1;
      this.starts[list] = place;
    }
  }

  get(list) {
    const codes = this.codes.slice(this.starts[list], this.starts[list + 1]).split("+");
    return codes.map((code) => this.entries[parseInt(code, 36)]);
  }
}

// All that the page knows of each instance.
class InstanceData {
  constructor(stored) {
    Object.assign(this, stored);
    this.runs = new CodedLists(stored.runs);
    this.plans = new CodedLists(stored.plans);
    this.count = this.columns[0].cells.length;
  }

  cell(row, column) {
    return readCell(this.columns[column].cells[row]);
  }

  // The solver's result on the instance, and then each of its runs if it has several.
  runsOf(row, solver) {
    return this.runs.get(row * this.solvers.length + solver).map(readCell);
  }

  planOf(row, selector) {
    return this.plans.get(row * this.selectors.length + selector);
  }

  // Infinite for a failure, and NaN if unknown.
  value(row, series) {
    if ("map" in series) return this.map[row][series.map];
    const cell = "solver" in series ? this.runsOf(row, series.solver)[0] : this.cell(row, series.column);
    return cell.number ?? (Number.isNaN(cell.rank) ? NaN : Infinity);
  }
}

// How far along an axis `value` lies, from 0 to 1.
function share({ low, high, logarithmic }, value) {
  const within = Math.min(Math.max(value, low), high);
  return logarithmic ? Math.log(within / low) / Math.log(high / low) : (within - low) / (high - low);
}
