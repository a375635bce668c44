//! One skill in memory, with all its files.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};

use tabhand_protocol::decoding::decode_document;
use tabhand_protocol::tools::skill::{ReadSkillFile, SkillText};
use tabhand_protocol::{Error, ErrorCode, Result};
use zip::write::SimpleFileOptions;

use crate::document::Document;
use crate::{invalid, quoted, unpack, whitelist};

pub const DOCUMENT: &str = "SKILL.md";

/// About 12,000 tokens.
const PAGE_BYTES: usize = 48 << 10;

#[derive(Debug, Clone, PartialEq)]
pub struct Package {
    pub document: Document,
    /// All but SKILL.md, by their checked paths.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Package {
    pub fn name(&self) -> &str {
        &self.document.draft.name
    }

    /// The methods of its whitelist, if it has one.
    pub fn methods(&self) -> Option<BTreeSet<String>> {
        whitelist::methods(self.document.draft.tools.as_deref())
    }

    pub fn contents(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let others = self.files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()));
        [(DOCUMENT, self.document.text.as_bytes())].into_iter().chain(others)
    }

    pub fn file_name(&self) -> String {
        format!("{}.skill", self.name())
    }

    /// The same files give the same bytes, so a conversation keeps one copy however often it runs the skill.
    pub fn to_archive(&self) -> Result<Vec<u8>> {
        let pack = || {
            let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
            for (path, bytes) in self.contents() {
                archive.start_file(
                    format!("{}/{path}", self.name()),
                    SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated),
                )?;
                archive.write_all(bytes)?;
            }
            archive.finish().map(Cursor::into_inner)
        };
        pack().map_err(|cause| Error::new(ErrorCode::Internal, format!("cannot pack the skill: {cause}")))
    }

    pub fn from_archive(bytes: &[u8]) -> Result<Self> {
        unpack::archive(bytes, "", None)?.pop().ok_or_else(|| invalid("the archive holds no skill"))
    }

    pub fn read(&self, ReadSkillFile { name, page }: &ReadSkillFile) -> Result<SkillText> {
        let wanted = name.trim_start_matches("./");
        let (_, bytes) = self.contents().find(|(path, _)| path.eq_ignore_ascii_case(wanted)).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("the skill has no file {}", quoted(name)))
                .with_hint("Use a name from the list of its files.")
        })?;
        let text = decode_document(bytes).map_err(|_| {
            Error::new(ErrorCode::Unsupported, format!("{wanted} is not text")).with_hint("Go on without it.")
        })?;
        let page = page.unwrap_or(1).max(1);
        let pages = text.len().div_ceil(PAGE_BYTES).max(1) as u32;
        if page > pages {
            return Err(Error::new(ErrorCode::InvalidParams, format!("the last page of {wanted} is {pages}")));
        }
        let [start, end] = [page - 1, page].map(|edge| text.floor_char_boundary(edge as usize * PAGE_BYTES));
        Ok(SkillText { text: text[start..end].to_owned(), page, pages })
    }
}
