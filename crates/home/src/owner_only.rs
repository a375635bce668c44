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

#[cfg(windows)]
pub use self::windows::{current_user, owner_of, restrict};

#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has no access lists")]
mod windows {
    use std::ffi::c_void;
    use std::os::windows::io::{AsRawHandle, BorrowedHandle, FromRawHandle, OwnedHandle};
    use std::ptr::{null, null_mut};

    use widestring::{U16CStr, U16CString};
    use windows_sys::Win32::Foundation::{ERROR_SUCCESS, LocalFree};
    use windows_sys::Win32::Security::Authorization::{
        ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, GetNamedSecurityInfoW,
        GetSecurityInfo, SDDL_REVISION_1, SE_FILE_OBJECT, SE_KERNEL_OBJECT, SetNamedSecurityInfoW,
    };
    use windows_sys::Win32::Security::{
        DACL_SECURITY_INFORMATION, GetSecurityDescriptorControl, GetSecurityDescriptorDacl, GetTokenInformation,
        OWNER_SECURITY_INFORMATION, PROTECTED_DACL_SECURITY_INFORMATION, PSID, SE_DACL_PROTECTED, TOKEN_QUERY,
        TOKEN_USER, TokenUser,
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

    fn check_status(status: u32) -> io::Result<()> {
        if status == ERROR_SUCCESS { Ok(()) } else { Err(io::Error::from_raw_os_error(status.cast_signed())) }
    }

    /// Replaces the folder's access list with one for this user and SYSTEM, which all that is in it inherits.
    pub fn restrict(folder: &Path) -> io::Result<()> {
        let path = U16CString::from_os_str(folder).map_err(io::Error::other)?;
        // A drive, or a folder with a list of its own, is not ours to close. Nor is ours to be walked at each start.
        if folder.parent().is_none() || has_own_list(&path)? {
            return Ok(());
        }
        // Protected from the parent's entries; full access, inherited by files and folders.
        let rules = format!("D:P(A;OICI;FA;;;{})(A;OICI;FA;;;SY)", current_user()?);
        let rules = U16CString::from_str(rules).map_err(io::Error::other)?;
        let mut descriptor = Local(null_mut());
        let mut list = null_mut();
        let mut present = 0;
        let mut defaulted = 0;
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
        check_status(status)
    }

    fn has_own_list(path: &U16CStr) -> io::Result<bool> {
        let mut descriptor = Local(null_mut());
        let mut control = 0;
        let mut revision = 0;
        let what = DACL_SECURITY_INFORMATION;
        let no_sid = null_mut();
        let no_list = null_mut();
        // SAFETY: the path ends in a zero, and the descriptor is read only after it was filled.
        unsafe {
            check_status(GetNamedSecurityInfoW(
                path.as_ptr(),
                SE_FILE_OBJECT,
                what,
                no_sid,
                no_sid,
                no_list,
                no_list,
                &mut descriptor.0,
            ))?;
            check(GetSecurityDescriptorControl(descriptor.0, &mut control, &mut revision))?;
        }
        Ok(control & SE_DACL_PROTECTED != 0)
    }

    /// Spelled as `current_user` is.
    pub fn owner_of(object: BorrowedHandle) -> io::Result<String> {
        let mut descriptor = Local(null_mut());
        let mut owner = null_mut();
        let no_list = null_mut();
        let handle = object.as_raw_handle();
        let what = OWNER_SECURITY_INFORMATION;
        // SAFETY: the handle is open, and `owner` points into `descriptor`, which outlives it.
        unsafe {
            check_status(GetSecurityInfo(
                handle,
                SE_KERNEL_OBJECT,
                what,
                &mut owner,
                null_mut(),
                no_list,
                no_list,
                &mut descriptor.0,
            ))?;
            spelled(owner)
        }
    }

    /// # Safety
    /// `user` must be null, which is an error, or point to a live identifier.
    unsafe fn spelled(user: PSID) -> io::Result<String> {
        let mut text = null_mut();
        // SAFETY: on success, `text` is a string that ends in a zero and is ours to free.
        unsafe {
            check(ConvertSidToStringSidW(user, &mut text))?;
            let _text = Local(text.cast());
            Ok(U16CStr::from_ptr_str(text).to_string_lossy())
        }
    }

    /// This process's user, such as `S-1-5-21-…`. An administrator's files are owned by a group, so the owner will not do.
    pub fn current_user() -> io::Result<String> {
        // Aligned for `TOKEN_USER`, with room for the longest identifier after it.
        let mut buffer = [0_u64; 32];
        let mut token = null_mut();
        let mut length = 0;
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
            spelled((*buffer.as_ptr().cast::<TOKEN_USER>()).User.Sid)
        }
    }
}
