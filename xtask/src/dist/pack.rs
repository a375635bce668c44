//! Archives that depend only on their files' names and contents, so that a release can be made again and compared.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Error, Result, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

/// Contents by path, with `/` on every platform.
pub type Files = BTreeMap<String, Vec<u8>>;

/// 2020-01-01. Some tools complain of a file from 1970.
const MODIFIED: u64 = 1_577_836_800;

pub fn read_folder(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(folder).map_err(Error::other)?.to_string_lossy().replace('\\', "/");
            files.insert(name, fs::read(entry.path())?);
        }
    }
    Ok(files)
}

pub fn tar_gz(files: &Files) -> Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(if path.ends_with("/tabhand") { 0o755 } else { 0o644 });
        header.set_mtime(MODIFIED);
        archive.append_data(&mut header, path, bytes.as_slice())?;
    }
    archive.into_inner()?.finish()
}

pub fn zip(files: &Files) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for (path, bytes) in files {
        archive.start_file(path.as_str(), options.last_modified_time(DateTime::default()))?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn the_systems_tar_unpacks_a_program_that_runs() {
        let program = ("pack/tabhand".to_owned(), b"#!/bin/sh\nexit 7\n".to_vec());
        let files = Files::from([program, (format!("pack/docs/{}.md", "long".repeat(30)), "é".into())]);
        let (folder, unpacked) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let archive = folder.path().join("pack.tar.gz");
        fs::write(&archive, tar_gz(&files).unwrap()).unwrap();
        assert!(Command::new("tar").arg("-xf").arg(archive).current_dir(&unpacked).status().unwrap().success());
        assert_eq!(read_folder(unpacked.path()).unwrap(), files);
        assert_eq!(Command::new(unpacked.path().join("pack/tabhand")).status().unwrap().code(), Some(7));

        zip::ZipArchive::new(Cursor::new(zip(&files).unwrap())).unwrap().extract(folder.path().join("zip")).unwrap();
        assert_eq!(read_folder(&folder.path().join("zip")).unwrap(), files);
    }
}
