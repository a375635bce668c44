//! The number format of each cell of an XLS file. The library drops it, and a postcode shown as `00501` needs it.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use ssfmt::NumberFormat;

use super::cell_text::number_format;
use crate::refusal::{Outcome, Refusal};

// The types of records, as Microsoft's [MS-XLS] numbers them.
const FORMULA: u16 = 0x0006;
const PASSWORD: u16 = 0x002f;
const SHEET: u16 = 0x0085;
const SHORT_NUMBERS: u16 = 0x00bd;
const STYLE: u16 = 0x00e0;
const NUMBER: u16 = 0x0203;
const SHORT_NUMBER: u16 = 0x027e;
const FORMAT: u16 = 0x041e;

#[derive(Default)]
pub(super) struct NumberFormats {
    custom_codes: HashMap<u16, String>,
    by_style: Vec<Option<NumberFormat>>,
    /// By sheet, row and column.
    styles: HashMap<(usize, u32, u32), u16>,
}

impl NumberFormats {
    pub(super) fn of(file: &[u8]) -> Outcome<Self> {
        let mut container = cfb::CompoundFile::open(Cursor::new(file)).map_err(Refusal::damaged)?;
        let mut formats = Self::default();
        // Excel 95 and older name it otherwise, and lay out their records otherwise too.
        let Ok(mut stream) = container.open_stream("Workbook") else { return Ok(formats) };
        let mut records = Vec::new();
        stream.read_to_end(&mut records).map_err(Refusal::damaged)?;

        let mut sheet_by_offset = HashMap::new();
        let mut sheet = 0;
        let mut offset = 0;
        while let Some((kind, body)) = record_at(&records, offset) {
            sheet = sheet_by_offset.get(&offset).copied().unwrap_or(sheet);
            match (kind, body.first_chunk()) {
                (PASSWORD, _) => return Err(Refusal::Password),
                (SHEET, Some(start)) => {
                    sheet_by_offset.insert(u32::from_le_bytes(*start) as usize, sheet_by_offset.len());
                }
                _ => formats.take_in(sheet, kind, body).unwrap_or_default(),
            }
            offset += 4 + body.len();
        }
        Ok(formats)
    }

    pub(super) fn at(&self, sheet: usize, row: u32, column: u32) -> Option<&NumberFormat> {
        self.by_style.get(usize::from(*self.styles.get(&(sheet, row, column))?))?.as_ref()
    }

    fn take_in(&mut self, sheet: usize, kind: u16, body: &[u8]) -> Option<()> {
        match kind {
            FORMAT => {
                let is_wide = body.get(4)? & 1 == 1;
                let text = &body[5..];
                let units: Vec<u16> = if is_wide {
                    text.chunks(2).filter_map(|pair| word_at(pair, 0)).collect()
                } else {
                    text.iter().copied().map(u16::from).collect()
                };
                self.custom_codes.insert(word_at(body, 0)?, String::from_utf16_lossy(&units));
            }
            STYLE => {
                let id = word_at(body, 2)?;
                let code = self.custom_codes.get(&id).map(String::as_str).or(ssfmt::format_code_from_id(id.into()));
                self.by_style.push(code.and_then(number_format));
            }
            NUMBER | SHORT_NUMBER | SHORT_NUMBERS | FORMULA => {
                let row = u32::from(word_at(body, 0)?);
                let first_column = u32::from(word_at(body, 2)?);
                let count = if kind == SHORT_NUMBERS { body.len().saturating_sub(6) / 6 } else { 1 };
                for index in 0..count {
                    self.styles.insert((sheet, row, first_column + index as u32), word_at(body, 4 + index * 6)?);
                }
            }
            _ => {}
        }
        Some(())
    }
}

fn record_at(records: &[u8], offset: usize) -> Option<(u16, &[u8])> {
    let length = usize::from(word_at(records, offset + 2)?);
    Some((word_at(records, offset)?, records.get(offset + 4..offset + 4 + length)?))
}

fn word_at(bytes: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}
