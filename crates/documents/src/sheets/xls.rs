//! Reads the old binary Excel format.

use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions};

use super::cell_text;
use super::grid::{Grid, Merge};
use super::xls_formats::NumberFormats;
use crate::limits::MAX_CELLS;
use crate::refusal::{Outcome, Refusal};

pub(crate) fn grids(bytes: &[u8]) -> Outcome<Vec<Grid>> {
    let formats = NumberFormats::of(bytes)?;
    let mut options = XlsOptions::default();
    options.max_cells = MAX_CELLS;
    let mut workbook = Xls::new_with_options(Cursor::new(bytes), options)?;
    let mut grids = Vec::new();
    for (index, sheet) in workbook.sheets_metadata().to_vec().into_iter().enumerate() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let mut grid = Grid::new(sheet.name, sheet.visible != SheetVisible::Visible);
        let range = workbook.worksheet_range(&grid.name)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let row = top + row as u32;
            let column = left + column as u32;
            grid.fill(row, column, cell_text::of(borrowed(value), formats.at(index, row, column)))?;
        }
        grid.merges = workbook.merge_cells_by_sheet_name(&grid.name)?.into_iter().map(Merge::from).collect();
        grids.push(grid);
    }
    Ok(grids)
}

fn borrowed(value: &Data) -> DataRef<'_> {
    match value {
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => DataRef::SharedString(text),
        Data::Bool(truth) => DataRef::Bool(*truth),
        Data::DateTime(moment) => DataRef::DateTime(*moment),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Empty => DataRef::Empty,
    }
}

impl From<XlsError> for Refusal {
    fn from(error: XlsError) -> Self {
        match error {
            XlsError::Password => Self::Password,
            XlsError::CellLimitExceeded { .. } => Self::TooManyCells,
            other => Self::damaged(other),
        }
    }
}
