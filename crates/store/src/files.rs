//! A conversation's folder, and the files kept in it under their digests.

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use rusqlite::params;
use sha2::{Digest, Sha256};
use tabhand_protocol::chat::KeptFile;

use crate::{Redactor, Result, Store, StoreError, private};

impl Store {
    /// A private folder that goes when the conversation does.
    pub fn folder(&self, id: &str, name: &str) -> Result<PathBuf> {
        let path = self.root(id).join(name);
        private::create_folder(&path)?;
        Ok(path)
    }

    /// A private folder that belongs to no conversation.
    pub fn scratch_folder(&self) -> Result<PathBuf> {
        let path = self.home.join("scratch");
        private::create_folder(&path)?;
        Ok(path)
    }

    pub fn remove_folder(&self, id: &str) -> Result<()> {
        let root = self.root(id);
        match fs::remove_dir_all(&root) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(StoreError::File { path: root, cause }),
            _ => Ok(()),
        }
    }

    pub fn keep_file(&self, redactor: &Redactor, id: &str, name: &str, mime: &str, bytes: &[u8]) -> Result<KeptFile> {
        let name = redactor.text(name);
        let mime = mime.to_owned();
        let digest = hex::encode(Sha256::digest(bytes));
        let file = KeptFile { name, mime, bytes: bytes.len() as u64, digest };
        let database = self.database.lock();
        // The row comes first: it fails for a deleted conversation, and one without its file only reads as unavailable.
        database.execute(
            "INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?)",
            params![id, file.digest, file.bytes as i64, serde_json::to_string(&file)?],
        )?;
        private::write_durably(&self.folder(id, "files")?.join(&file.digest), bytes)?;
        Ok(file)
    }

    /// `None` if the conversation never kept it, and an error if it is missing or has changed since.
    pub fn read_file(&self, id: &str, digest: &str) -> Result<Option<(KeptFile, Vec<u8>)>> {
        let query = "SELECT body FROM files WHERE conversation = ? AND digest = ?";
        let Some(file) = self.records::<KeptFile>(query, [id, digest])?.pop() else { return Ok(None) };
        match fs::read(self.root(id).join("files").join(&file.digest)) {
            Ok(bytes) if hex::encode(Sha256::digest(&bytes)) == file.digest => Ok(Some((file, bytes))),
            _ => Err(StoreError::Unavailable { name: file.name }),
        }
    }

    fn root(&self, id: &str) -> PathBuf {
        assert!(!id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric()), "ids come from the daemon");
        self.home.join("conversations").join(id)
    }
}

/// The digest that a file would be kept under, however large it is.
pub fn digest_of(path: &Path) -> io::Result<String> {
    let mut file = fs::File::open(path)?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            read => hasher.update(&buffer[..read]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::journal::tests::{scratch, write};

    #[test]
    fn a_changed_file_is_unavailable_and_another_conversation_cannot_read_one() {
        let (_home, store) = scratch();
        write(&store, &Redactor::default(), "a", 1..=1, "hello").unwrap();
        let file = store.keep_file(&Redactor::default(), "a", "note.txt", "text/plain", b"one").unwrap();
        assert_eq!(store.read_file("a", &file.digest).unwrap(), Some((file.clone(), b"one".to_vec())));
        assert_eq!(store.read_file("b", &file.digest).unwrap(), None);
        fs::write(store.folder("a", "files").unwrap().join(&file.digest), "two").unwrap();
        assert!(matches!(store.read_file("a", &file.digest), Err(StoreError::Unavailable { .. })));
    }

    #[cfg(unix)]
    #[test]
    fn everything_is_owner_only() {
        use std::os::unix::fs::PermissionsExt;

        fn check(folder: &std::path::Path) -> usize {
            let check_one = |entry: std::io::Result<fs::DirEntry>| {
                let path = entry.unwrap().path();
                assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{}", path.display());
                if path.is_dir() { check(&path) } else { 1 }
            };
            fs::read_dir(folder).unwrap().map(check_one).sum()
        }
        let (home, store) = scratch();
        write(&store, &Redactor::default(), "a", 1..=1, "hello").unwrap();
        store.keep_file(&Redactor::default(), "a", "note.txt", "text/plain", b"one").unwrap();
        store.set_secret(None, "key", "value").unwrap();
        assert_eq!(check(home.path()), 5);
    }
}
