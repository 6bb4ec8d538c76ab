//! A sheet of an Excel workbook, as the text that saving it with tabs would give.

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};
use itertools::Itertools;

use crate::limits::{self, MOST_COLUMNS, TABLE_BYTES};
use crate::names::{self, listed};
use crate::{Error, Problem};

/// The rows that Excel allows.
const MOST_ROWS: usize = 1 << 20;

/// The cells that hold anything, each after its row and column.
type SheetCells = Vec<((u32, u32), String)>;

/// The sheet that is `wanted`, or else the only one that holds a table.
pub(in crate::table) fn text(path: &Path, bytes: &[u8], wanted: Option<&str>) -> Result<String, Error> {
    let fault = |cause: String| Error::from(Problem::new(path, None, cause));
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(|cause| {
        fault(format!("this archive is not an .xlsx workbook ({cause}); unpack it, or save the table as CSV"))
    })?;
    let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let shown = sheets.filter(|sheet| wanted.is_some() || sheet.visible == SheetVisible::Visible);
    let mut names = shown.map(|sheet| sheet.name.clone()).collect_vec();
    if let Some(wanted) = wanted {
        names = vec![names[names::position("sheet", wanted, names.iter().map(String::as_str))?].clone()];
    }
    let mut room = limits::most_expanded(bytes.len() as u64).min(TABLE_BYTES) as usize;
    let mut filled = Vec::new();
    for name in names {
        let cells = cells(&mut book, &name, &mut room).map_err(fault)?;
        // A sheet of notes has one column.
        let is_table = !cells.iter().map(|(place, _)| place.1).all_equal();
        filled.extend(is_table.then_some((name, cells)));
    }
    if let [(first, _), _, ..] = &filled[..] {
        let names = listed(&filled.iter().map(|(name, _)| name).collect_vec());
        return Err(fault(format!(
            "it has the sheets {names}; name one, as in '{}#{first}'",
            path.display()
        )));
    }
    let (_, cells) = filled.pop().ok_or_else(|| fault("it holds no table of two columns or more".into()))?;
    tabulate(cells, room).map_err(fault)
}

fn too_large() -> String {
    "the sheet expands past the limit for a file of this size; save it as CSV".into()
}

fn cells(book: &mut Xlsx<Cursor<&[u8]>>, name: &str, room: &mut usize) -> Result<SheetCells, String> {
    let damaged = |cause| format!("the sheet '{name}' is damaged ({cause})");
    let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
    let mut cells = Vec::new();
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let text = match Data::from(cell.get_value().clone()) {
            // Its number counts days, and would pass for seconds.
            Data::DateTime(time) => format!("{time} days"),
            other => other.to_string(),
        };
        if !text.is_empty() {
            *room = room.checked_sub(text.len() + size_of::<String>()).ok_or_else(too_large)?;
            cells.push((cell.get_position(), text));
        }
    }
    Ok(cells)
}

/// Each row stands on the line of its number, so that messages name it as the spreadsheet does.
fn tabulate(mut cells: SheetCells, room: usize) -> Result<String, String> {
    cells.sort_by_key(|(place, _)| *place);
    let (left, right) =
        cells.iter().map(|(place, _)| place.1 as usize).minmax().into_option().unwrap_or_default();
    let width = right - left + 1;
    let height = cells.last().map_or(0, |(place, _)| place.0 as usize + 1);
    if width > MOST_COLUMNS || height > MOST_ROWS || width * height > room {
        return Err(too_large());
    }
    let mut table = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
    let mut cells = cells.into_iter().peekable();
    for row in 0..height {
        let mut record = vec![String::new(); width];
        while let Some((place, text)) = cells.next_if(|(place, _)| place.0 as usize == row) {
            record[place.1 as usize - left] = text.replace(['\n', '\r'], " ");
        }
        table.write_record(record).map_err(|cause| cause.to_string())?;
    }
    let bytes = table.into_inner().map_err(|cause| cause.to_string())?;
    String::from_utf8(bytes).map_err(|cause| cause.to_string())
}
