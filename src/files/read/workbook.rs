//! One sheet of an Excel workbook, as text with tabs between its cells.

use std::fs::File;
use std::io::BufReader;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use itertools::Itertools;

use super::guesses::names_a_hand;
use super::limits::{check_columns, check_held};
use super::part::Reading;
use crate::error::{Error, Problem, Result, invalid, unmet};
use crate::request::FileOptions;
use crate::text::quoted;

/// How many of a sheet's cells are looked at for a header.
const HEAD_CELLS: usize = 200;

/// Empty columns up to here are kept, so that the others keep their numbers. A stray cell further
/// to the right then costs little.
const NUMBERED_COLUMNS: u32 = 100;

/// What follows a formula whose value the workbook does not hold.
const NOT_WORKED_OUT: &str = "(no stored value)";

/// A cell's row, column and text.
type Filled = (u32, u32, String);

fn unreadable(cause: XlsxError) -> Error {
    invalid!(
        "it is a zip archive, but no readable Excel workbook ({cause}); unpack it, or save it as .xlsx or CSV"
    )
}

pub(super) fn sheet_as_tsv(reading: Reading<'_>, file: File) -> Result<Vec<u8>> {
    let mut book = Xlsx::new(BufReader::new(file)).map_err(unreadable)?;
    let name = choose_sheet(&mut book, reading)?;
    reading.notice(format!("rows from the sheet {}", quoted(&name)));
    let cells = filled_cells(&mut book, &name, usize::MAX)?;
    if let Some((row, ..)) = cells.iter().find(|cell| cell.2.ends_with(NOT_WORKED_OUT)) {
        reading.notice(format!(
            "some formulas have no stored value, the first in row {}; open the workbook in a spreadsheet and save it",
            row + 1
        ));
    }
    let mut columns = cells.iter().map(|cell| cell.1).sorted_unstable().dedup().collect_vec();
    if let [_, .., last] = columns[..] {
        let numbered = last.min(NUMBERED_COLUMNS);
        columns = (0..numbered).merge(columns).dedup().collect();
    }
    check_columns(columns.len())?;
    let mut tsv = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
    for row in cells.chunk_by(|a, b| a.0 == b.0) {
        let mut record: Vec<&str> = vec![""; columns.len()];
        for (_, column, text) in row {
            record[columns.partition_point(|other| other < column)] = text;
        }
        tsv.write_record(record).expect("memory takes any record");
        check_held(tsv.get_ref().len() as u64)?;
    }
    Ok(tsv.into_inner().expect("memory takes any record"))
}

/// The sheet that was asked for, or the only one with anything in it, or the only one with hands.
fn choose_sheet(book: &mut Xlsx<BufReader<File>>, reading: Reading<'_>) -> Result<String> {
    let sheets = book
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .cloned()
        .collect_vec();
    let ask = |doubt: String| {
        let names = sheets.iter().map(|sheet| quoted(&sheet.name)).join(", ");
        unmet!(
            Problem::UnclearColumn,
            doubt,
            "; choose with ",
            FileOptions::ROWS.to("SHEET"),
            format!(" (its sheets: {names})")
        )
    };
    if let Some(wanted) = &reading.options.rows {
        let found = sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
        return found
            .map(|sheet| sheet.name.clone())
            .ok_or_else(|| ask(format!("it has no sheet {}", quoted(wanted))));
    }
    let (mut filled, mut with_hands): (Vec<&str>, Vec<&str>) = (Vec::new(), Vec::new());
    for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let head = filled_cells(book, &sheet.name, HEAD_CELLS)?;
        let texts = head.iter().map(|cell| cell.2.as_str()).collect_vec();
        let has_hands = names_a_hand(&texts, reading.options)
            || texts.iter().any(|text| reading.options.is_hand(text));
        filled.extend((!texts.is_empty()).then_some(&sheet.name[..]));
        with_hands.extend(has_hands.then_some(&sheet.name[..]));
    }
    match (&filled[..], &with_hands[..]) {
        ([], _) => Err(invalid!("it is empty; give a file with at least one hand")),
        ([name], _) | (_, [name]) => Ok((*name).to_owned()),
        _ => Err(ask("several sheets may hold the rows".to_owned())),
    }
}

fn filled_cells(book: &mut Xlsx<BufReader<File>>, sheet: &str, most: usize) -> Result<Vec<Filled>> {
    let mut reader = book.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let mut cells: Vec<Filled> = Vec::new();
    while cells.len() < most
        && let Some(cell) = reader.next_cell_with_formula().map_err(unreadable)?
    {
        let text = match (cell.value, cell.formula) {
            (DataRef::DateTime(time), _) => iso_time(&time),
            // Scripts write these. As an empty cell, one would make a hand a card short.
            (DataRef::Empty, Some(formula)) => format!("={formula} {NOT_WORKED_OUT}"),
            (other, _) => calamine::Data::from(other).to_string(),
        };
        let (row, column) = cell.pos;
        cells.extend((!text.is_empty()).then_some((row, column, text)));
    }
    Ok(cells)
}

fn iso_time(time: &ExcelDateTime) -> String {
    const DAY: f64 = 86_400.0;
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let (date, mut clock) =
        (format!("{year:04}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
    if milli > 0 {
        clock += &format!(".{milli:03}");
    }
    match time.as_f64() {
        days if time.is_duration() => format!("PT{}S", (days * DAY * 1e3).round() / 1e3),
        ..1.0 => clock,
        days if days.fract() == 0.0 => date,
        _ => format!("{date}T{clock}"),
    }
}
