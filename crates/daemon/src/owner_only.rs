//! Closes the home to other users, also when it was there before Tabhand.

use std::io;
use std::path::Path;

#[cfg(unix)]
pub fn restrict(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    // A shared folder, such as /tmp, is not ours to close. The umask still keeps each file in it private.
    const STICKY: u32 = 0o1000;
    let metadata = folder.metadata()?;
    if metadata.uid() != rustix::process::geteuid().as_raw() || metadata.mode() & STICKY != 0 {
        return Ok(());
    }
    std::fs::set_permissions(folder, std::fs::Permissions::from_mode(0o700))
}

/// Replaces the folder's access list with one for this user and SYSTEM, which all that is in it inherits.
#[cfg(windows)]
pub fn restrict(folder: &Path) -> io::Result<()> {
    windows::restrict(folder)
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has no access lists")]
mod windows {
    use std::ffi::c_void;
    use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
    use std::ptr::{null, null_mut};

    use widestring::{U16CStr, U16CString};
    use windows_sys::Win32::Foundation::{ERROR_SUCCESS, LocalFree};
    use windows_sys::Win32::Security::Authorization::{
        ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1, SE_FILE_OBJECT,
        SetNamedSecurityInfoW,
    };
    use windows_sys::Win32::Security::{
        DACL_SECURITY_INFORMATION, GetSecurityDescriptorDacl, GetTokenInformation, PROTECTED_DACL_SECURITY_INFORMATION,
        TOKEN_QUERY, TOKEN_USER, TokenUser,
    };
    use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

    use super::*;

    /// Memory that Windows allocated for us.
    struct Local(*mut c_void);

    impl Drop for Local {
        fn drop(&mut self) {
            // SAFETY: it came from a call that asks for `LocalFree`, and is freed once.
            unsafe { LocalFree(self.0) };
        }
    }

    fn check(succeeded: i32) -> io::Result<()> {
        if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    pub fn restrict(folder: &Path) -> io::Result<()> {
        // Protected from the parent's entries; full access, inherited by files and folders.
        let rules = format!("D:P(A;OICI;FA;;;{})(A;OICI;FA;;;SY)", current_user()?);
        let rules = U16CString::from_str(rules).map_err(io::Error::other)?;
        let path = U16CString::from_os_str(folder).map_err(io::Error::other)?;
        let (mut descriptor, mut list, mut present, mut defaulted) = (Local(null_mut()), null_mut(), 0, 0);
        let what = DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION;
        // SAFETY: both strings end in a zero, and `list` points into `descriptor`, which outlives it.
        let status = unsafe {
            check(ConvertStringSecurityDescriptorToSecurityDescriptorW(
                rules.as_ptr(),
                SDDL_REVISION_1,
                &mut descriptor.0,
                null_mut(),
            ))?;
            check(GetSecurityDescriptorDacl(descriptor.0, &mut present, &mut list, &mut defaulted))?;
            SetNamedSecurityInfoW(path.as_ptr(), SE_FILE_OBJECT, what, null_mut(), null_mut(), list, null())
        };
        if status == ERROR_SUCCESS { Ok(()) } else { Err(io::Error::from_raw_os_error(status.cast_signed())) }
    }

    /// This process's user, such as `S-1-5-21-…`. An administrator's files are owned by a group, so the owner will not do.
    fn current_user() -> io::Result<String> {
        // Aligned for `TOKEN_USER`, with room for the longest identifier after it.
        let mut buffer = [0_u64; 32];
        let (mut token, mut length, mut text) = (null_mut(), 0, null_mut());
        // SAFETY: each pointer is to a live local of the right size, and each result is checked before it is used.
        unsafe {
            check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token))?;
            let token = OwnedHandle::from_raw_handle(token);
            let size = size_of_val(&buffer) as u32;
            check(GetTokenInformation(
                token.as_raw_handle(),
                TokenUser,
                buffer.as_mut_ptr().cast(),
                size,
                &mut length,
            ))?;
            check(ConvertSidToStringSidW((*buffer.as_ptr().cast::<TOKEN_USER>()).User.Sid, &mut text))?;
            let _text = Local(text.cast());
            Ok(U16CStr::from_ptr_str(text).to_string_lossy())
        }
    }
}
