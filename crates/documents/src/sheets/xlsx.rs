//! Reads XLSX a cell at a time, since asking the library for a whole sheet allocates its whole rectangle.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::cell_text;
use super::grid::{Grid, Merge};
use crate::archive::Archive;
use crate::refusal::{Outcome, Refusal};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(crate) fn grids(bytes: &[u8]) -> Outcome<Vec<Grid>> {
    Archive::checked(bytes)?;
    let mut workbook = Workbook::new(Cursor::new(bytes))?;
    let mut grids = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let mut grid = Grid::new(sheet.name, sheet.visible != SheetVisible::Visible);
        let has_empty_cells = read_values(&mut workbook, &mut grid)?;
        if has_empty_cells {
            find_formulas_without_value(&mut workbook, &mut grid)?;
        }
        grid.merges = workbook.merge_cells_by_sheet_name(&grid.name)?.into_iter().map(Merge::from).collect();
        grids.push(grid);
    }
    Ok(grids)
}

/// Answers whether any cell was saved without a value.
fn read_values(workbook: &mut Workbook<'_>, grid: &mut Grid) -> Outcome<bool> {
    let mut cells = workbook.worksheet_cells_reader(&grid.name)?;
    let format_of = |style: &calamine::Style| cell_text::number_format(&style.number_format.as_ref()?.format_code);
    let formats: Vec<_> = cells.styles().iter().map(format_of).collect();
    let mut has_empty_cells = false;
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let (row, column) = cell.get_position();
        let value = cell.get_value().clone();
        has_empty_cells |= matches!(value, DataRef::Empty);
        grid.fill(row, column, cell_text::of(value, formats.get(style).and_then(Option::as_ref)))?;
    }
    Ok(has_empty_cells)
}

/// A second pass, because the library gives a cell's style or its formula, but not both.
fn find_formulas_without_value(workbook: &mut Workbook<'_>, grid: &mut Grid) -> Outcome<()> {
    let mut cells = workbook.worksheet_cells_reader(&grid.name)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        if cell.formula.is_some() && matches!(cell.value, DataRef::Empty) {
            grid.formulas_without_value.push(cell.pos);
        }
    }
    Ok(())
}

impl From<XlsxError> for Refusal {
    fn from(error: XlsxError) -> Self {
        Self::damaged(error)
    }
}
