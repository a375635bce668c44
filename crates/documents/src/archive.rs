//! The ZIP archives that XLSX, ODS and DOCX files are.

use std::io::{self, Cursor, Read};

use tabhand_protocol::decoding::decode;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::limits::MAX_UNPACKED_BYTES;
use crate::refusal::{Outcome, Refusal};

pub(crate) struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    /// Unpacks every part once, to nowhere. A declared size may be false, and a parser that stops before a part's
    /// end never sees its checksum fail.
    pub(crate) fn checked(bytes: &'a [u8]) -> Outcome<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(Refusal::damaged)?;
        let mut declared = 0_u64;
        for index in 0..zip.len() {
            let part = zip.by_index_raw(index).map_err(Refusal::damaged)?;
            if part.encrypted() {
                return Err(Refusal::Password);
            }
            declared = declared.saturating_add(part.size());
        }
        if declared > MAX_UNPACKED_BYTES {
            return Err(Refusal::UnpacksTooLarge);
        }
        for index in 0..zip.len() {
            let part = zip.by_index(index).map_err(Refusal::damaged)?;
            let size = part.size();
            if io::copy(&mut part.take(size + 1), &mut io::sink()).map_err(Refusal::damaged)? > size {
                return Err(Refusal::damaged("a part is larger than it says"));
            }
        }
        Ok(Self(zip))
    }

    pub(crate) fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.0.file_names().flatten().map(String::from).collect();
        names.sort();
        names
    }

    pub(crate) fn text(&mut self, name: &str) -> Outcome<Option<String>> {
        let mut part = match self.0.by_name(name) {
            Err(ZipError::FileNotFound) => return Ok(None),
            found => found.map_err(Refusal::damaged)?,
        };
        let mut bytes = Vec::new();
        part.read_to_end(&mut bytes).map_err(Refusal::damaged)?;
        decode(&bytes).map(Some).map_err(|_| Refusal::damaged(format!("{name} is not text")))
    }
}
