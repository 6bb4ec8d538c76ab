// Saving a plot or table as the reader sees it.

// Has each button of `figure` save the text that `write` gives for the button's file extension.
function offerSaving(figure, write) {
  for (const button of figure.querySelectorAll(".save button")) {
    const { extension } = button.dataset;
    button.addEventListener("click", () => {
      const href = URL.createObjectURL(new Blob([write(extension)]));
      element("a", { href, download: `${figure.id}.${extension}` }).click();
    });
  }
}

// A spreadsheet takes a cell for a formula by its first sign, unless an apostrophe comes before it.
function csvCell({ text, number }) {
  if (number !== undefined) return Number.isNaN(number) ? "" : String(number);
  return `"${/^\s*[=+\-@]/.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function csv(rows) {
  return rows.map((cells) => `${cells.map(csvCell).join(",")}\n`).join("");
}

// Markdown or LaTeX, whose lines come ready-made, with its rows in this `order`.
function assemble({ head, rows, foot, height }, order) {
  let text = head;
  let used = 0;
  for (const row of order) {
    for (let start = 0; start < rows[row].length; start += height) {
      const lines = rows[row].slice(start, start + height);
      if (used + lines.length > height) {
        text += foot + head;
        used = 0;
      }
      text += lines.join("");
      used += lines.length;
    }
  }
  return text + foot;
}
