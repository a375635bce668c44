//! Keys: in the system's keychain, else encrypted with AES-256-GCM under a key made on this machine.
//!
//! A keychain may ask the user to unlock it, so these calls can block for long.

use std::fs;
use std::io::ErrorKind;

use aes_gcm::aead::{Aead, KeyInit, Payload};
use aes_gcm::{Aes256Gcm, Nonce};
use rusqlite::{OptionalExtension, params};
use sha2::{Digest, Sha256};
use tabhand_protocol::agents::KeyPlace;

use crate::{Result, Store, StoreError, database, private};

const NONCE_BYTES: usize = 12;

pub trait Keychain: Send + Sync {
    fn set(&self, account: &str, value: &str) -> keyring::Result<()>;
    fn get(&self, account: &str) -> keyring::Result<String>;
    fn remove(&self, account: &str) -> keyring::Result<()>;
}

/// Keychain on macOS, Credential Manager on Windows, and the Secret Service elsewhere.
pub struct SystemKeychain;

impl SystemKeychain {
    fn entry(account: &str) -> keyring::Result<keyring::Entry> {
        keyring::Entry::new("Tabhand", account)
    }
}

impl Keychain for SystemKeychain {
    fn set(&self, account: &str, value: &str) -> keyring::Result<()> {
        Self::entry(account)?.set_password(value)
    }

    fn get(&self, account: &str) -> keyring::Result<String> {
        Self::entry(account)?.get_password()
    }

    fn remove(&self, account: &str) -> keyring::Result<()> {
        Self::entry(account)?.delete_credential()
    }
}

impl Store {
    pub fn set_secret(&self, keychain: Option<&dyn Keychain>, name: &str, value: &str) -> Result<KeyPlace> {
        let in_keychain = keychain.is_some_and(|keychain| keychain.set(&self.account(name), value).is_ok());
        // The lock also keeps two first uses from each making a key.
        let database = self.database.lock();
        let sealed = if in_keychain { None } else { Some(self.seal(name, value)?) };
        database.execute("INSERT OR REPLACE INTO secrets VALUES (?, ?)", params![name, sealed])?;
        Ok(if in_keychain { KeyPlace::Keychain } else { KeyPlace::Encrypted })
    }

    pub fn secret(&self, keychain: Option<&dyn Keychain>, name: &str) -> Result<Option<String>> {
        match self.secret_row(name)? {
            None => Ok(None),
            Some(Some(sealed)) => self.unseal(name, &sealed).map(Some),
            Some(None) => match keychain.ok_or(StoreError::NotInKeychain)?.get(&self.account(name)) {
                Err(keyring::Error::NoEntry) => Err(StoreError::NotInKeychain),
                found => Ok(Some(found?)),
            },
        }
    }

    pub fn remove_secret(&self, keychain: Option<&dyn Keychain>, name: &str) -> Result<()> {
        if let Some(None) = self.secret_row(name)? {
            match keychain.ok_or(StoreError::NotInKeychain)?.remove(&self.account(name)) {
                Err(keyring::Error::NoEntry) => {}
                removed => removed?,
            }
        }
        let database = self.database.lock();
        database.execute("DELETE FROM secrets WHERE name = ?", [name])?;
        database::forget_old_pages(&database)
    }

    fn secret_row(&self, name: &str) -> Result<Option<Option<Vec<u8>>>> {
        let query = "SELECT sealed FROM secrets WHERE name = ?";
        Ok(self.database.lock().query_one(query, [name], |row| row.get(0)).optional()?)
    }

    /// Several homes share one keychain.
    fn account(&self, name: &str) -> String {
        format!("{name}@{}", hex::encode(&Sha256::digest(self.home.as_os_str().as_encoded_bytes())[..6]))
    }

    /// The name is authenticated too, so one provider's key cannot be moved under another's name.
    fn seal(&self, name: &str, value: &str) -> Result<Vec<u8>> {
        let nonce = rand::random::<[u8; NONCE_BYTES]>();
        let payload = Payload { msg: value.as_bytes(), aad: name.as_bytes() };
        let sealed = self.cipher(true)?.encrypt(&Nonce::from(nonce), payload).map_err(|_| StoreError::Undecryptable)?;
        Ok([&nonce[..], &sealed].concat())
    }

    fn unseal(&self, name: &str, sealed: &[u8]) -> Result<String> {
        let (nonce, msg) = sealed.split_first_chunk::<NONCE_BYTES>().ok_or(StoreError::Undecryptable)?;
        let plain = self.cipher(false)?.decrypt(&Nonce::from(*nonce), Payload { msg, aad: name.as_bytes() });
        plain.ok().and_then(|plain| String::from_utf8(plain).ok()).ok_or(StoreError::Undecryptable)
    }

    fn cipher(&self, create: bool) -> Result<Aes256Gcm> {
        let path = self.home.join("secrets.key");
        let key = match fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound && !create => return Err(StoreError::Undecryptable),
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                let key = rand::random::<[u8; 32]>();
                private::write_durably(&path, &key)?;
                key.to_vec()
            }
            read => read.map_err(StoreError::file(&path))?,
        };
        Aes256Gcm::new_from_slice(&key).map_err(|_| StoreError::Undecryptable)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use parking_lot::Mutex;

    use super::*;
    use crate::journal::tests::{on_disk, scratch};

    #[derive(Default)]
    struct FakeKeychain {
        locked: bool,
        values: Mutex<HashMap<String, String>>,
    }

    impl Keychain for FakeKeychain {
        fn set(&self, account: &str, value: &str) -> keyring::Result<()> {
            if self.locked {
                return Err(keyring::Error::NoDefaultStore);
            }
            self.values.lock().insert(account.to_owned(), value.to_owned());
            Ok(())
        }

        fn get(&self, account: &str) -> keyring::Result<String> {
            self.values.lock().get(account).cloned().ok_or(keyring::Error::NoEntry)
        }

        fn remove(&self, account: &str) -> keyring::Result<()> {
            self.values.lock().remove(account).map(drop).ok_or(keyring::Error::NoEntry)
        }
    }

    #[test]
    fn the_keychain_comes_first_and_homes_do_not_share_entries() {
        let ((_home, store), (_other_home, other), keychain) = (scratch(), scratch(), FakeKeychain::default());
        assert_eq!(store.set_secret(Some(&keychain), "a", "sk-one").unwrap(), KeyPlace::Keychain);
        other.set_secret(Some(&keychain), "a", "sk-two").unwrap();
        assert_eq!(store.secret(Some(&keychain), "a").unwrap().as_deref(), Some("sk-one"));
        assert!(matches!(store.secret(None, "a"), Err(StoreError::NotInKeychain)));
        store.remove_secret(Some(&keychain), "a").unwrap();
        assert_eq!(keychain.values.lock().values().collect::<Vec<_>>(), ["sk-two"]);
    }

    #[test]
    fn without_a_keychain_the_key_is_encrypted() {
        let ((home, store), keychain) = (scratch(), FakeKeychain { locked: true, ..FakeKeychain::default() });
        assert_eq!(store.set_secret(Some(&keychain), "a", "sk-made-up").unwrap(), KeyPlace::Encrypted);
        assert!(!on_disk(home.path(), "sk-made-up"));
        drop(store);
        assert_eq!(Store::open(home.path()).unwrap().secret(None, "a").unwrap().as_deref(), Some("sk-made-up"));
    }

    #[test]
    fn a_key_moved_under_another_name_does_not_decrypt() {
        let (_home, store) = scratch();
        store.set_secret(None, "a", "sk-made-up").unwrap();
        store.database.lock().execute("UPDATE secrets SET name = 'b'", []).unwrap();
        assert!(matches!(store.secret(None, "b"), Err(StoreError::Undecryptable)));
    }
}
