//! Windows browsers find a native host's manifest in the default value of a key under `HKCU`.

#[cfg(not(windows))]
pub use self::absent::{get, remove, set};
#[cfg(windows)]
pub use self::windows::{get, remove, set};

#[cfg(windows)]
mod windows {
    use std::io;

    use windows_registry::CURRENT_USER;

    fn below_user(key: &str) -> &str {
        key.trim_start_matches(r"HKCU\")
    }

    pub fn get(key: &str) -> io::Result<String> {
        Ok(CURRENT_USER.open(below_user(key))?.get_string("")?)
    }

    pub fn set(key: &str, value: &str) -> io::Result<()> {
        Ok(CURRENT_USER.create(below_user(key))?.set_string("", value)?)
    }

    pub fn remove(key: &str) -> io::Result<()> {
        Ok(CURRENT_USER.remove_tree(below_user(key))?)
    }
}

/// A home that was copied from Windows still names its keys.
#[cfg(not(windows))]
mod absent {
    use std::io::{self, ErrorKind};

    pub fn get(_key: &str) -> io::Result<String> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn set(_key: &str, _value: &str) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn remove(_key: &str) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}
