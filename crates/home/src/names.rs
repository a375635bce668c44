//! Rules for the names that users give to what the home keeps.

use tabhand_protocol::{Error, ErrorCode, Result};

const MAX_NAME_BYTES: usize = 64;

/// For the name of an agent or a secret. It goes into keychain entries, placeholders and hints as it is.
pub fn check_name(name: &str) -> Result<()> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    if (1..=MAX_NAME_BYTES).contains(&name.len()) && name.bytes().all(allowed) {
        return Ok(());
    }
    let message = format!("a name has 1 to {MAX_NAME_BYTES} ASCII letters, digits, dots, dashes or underscores");
    Err(Error::new(ErrorCode::InvalidParams, message))
}

/// In any language, and with spaces, since people name a key as they think of it.
pub fn check_provider_name(name: &str) -> Result<()> {
    let allowed = |c: char| c.is_alphanumeric() || " -_.'’()".contains(c);
    if (1..=MAX_NAME_BYTES).contains(&name.len()) && name.trim() == name && name.chars().all(allowed) {
        return Ok(());
    }
    let message = format!("a name has letters, digits, spaces and - _ . ' ( ), in at most {MAX_NAME_BYTES} bytes");
    Err(Error::new(ErrorCode::InvalidParams, message))
}

/// It becomes a folder's name on any platform.
pub fn check_profile_name(name: &str) -> Result<()> {
    if (1..=64).contains(&name.len()) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
        return Ok(());
    }
    Err(Error::new(ErrorCode::InvalidParams, "a profile's name has 1 to 64 letters, digits, dashes or underscores"))
}
