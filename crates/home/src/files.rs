//! Reading and writing files that belong to the user.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use tabhand_protocol::chat::SavedFile;
use tabhand_protocol::decoding::decode_document;
use tabhand_protocol::{Error, ErrorCode, Result};

pub use tabhand_agent::{read_up_to, replace_users_file};
pub use tabhand_store::replace_file;

/// Writes a file for the user's eyes alone. It replaces none, and leaves no part of one.
pub fn save_new(path: &Path, bytes: &[u8]) -> Result<SavedFile> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let unwritable = |cause| {
        Error::new(ErrorCode::FileError, format!("cannot write {}: {cause}", path.display()))
            .with_hint("Name a new file in a folder that you can write to.")
    };
    let mut copy = options.write(true).create_new(true).open(path).map_err(unwritable)?;
    copy.write_all(bytes).inspect_err(|_| drop(fs::remove_file(path))).map_err(unwritable)?;
    Ok(SavedFile { path: path.display().to_string(), bytes: bytes.len() as u64 })
}

/// Reads a text file that the user names, with Unix line ends.
pub fn read_document(path: &Path, max_bytes: u64) -> Result<String> {
    let error =
        |code, cause: &dyn std::fmt::Display| Error::new(code, format!("cannot read {}: {cause}", path.display()));
    let bytes = read_up_to(path, max_bytes).map_err(|cause| match cause.kind() {
        io::ErrorKind::FileTooLarge => {
            error(ErrorCode::LimitExceeded, &cause).with_hint("Check that it is the right file.")
        }
        _ => error(ErrorCode::FileError, &cause),
    })?;
    decode_document(&bytes).map_err(|cause| error(ErrorCode::FileError, &cause).with_hint("Save it as UTF-8."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_up_to_its_limit_and_no_further() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "1234").unwrap();
        assert_eq!(read_document(file.path(), 4).unwrap(), "1234");
        assert_eq!(read_document(file.path(), 3).unwrap_err().code, ErrorCode::LimitExceeded);
    }

    #[cfg(unix)]
    #[test]
    fn a_file_without_a_size_is_held_to_the_limit_too() {
        assert_eq!(read_up_to(Path::new("/dev/zero"), 4).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }
}
