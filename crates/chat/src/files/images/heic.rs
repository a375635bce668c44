//! HEIC needs a patented codec, so it is converted by a program that the user already has.

use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tabhand_protocol::{Caller, Error, ErrorCode, Result};
use tokio::process::Command;

const TIME_LIMIT: Duration = Duration::from_secs(60);

/// Each reads in.heic and writes a JPEG, in its working folder.
const CONVERTERS: &[(&str, &[&str])] = &[
    ("sips", &["-s", "format", "jpeg", "in.heic", "--out", "out.jpg"]),
    ("heif-convert", &["-q", "95", "in.heic", "out.jpg"]),
    ("magick", &["heic:in.heic[0]", "-auto-orient", "out.jpg"]),
    // On Windows this name belongs to a disk tool.
    #[cfg(not(windows))]
    ("convert", &["heic:in.heic[0]", "-auto-orient", "out.jpg"]),
    #[cfg(windows)]
    ("powershell", &["-NoProfile", "-NonInteractive", "-Command", WINDOWS_CODECS]),
];

#[cfg(windows)]
const WINDOWS_CODECS: &str = "$ErrorActionPreference = 'Stop'; Add-Type -AssemblyName PresentationCore; \
    $source = [IO.File]::OpenRead((Join-Path $PWD 'in.heic')); \
    $encoder = New-Object Windows.Media.Imaging.JpegBitmapEncoder; \
    $encoder.Frames.Add([Windows.Media.Imaging.BitmapDecoder]::Create($source, 'None', 'OnLoad').Frames[0]); \
    $target = [IO.File]::Create((Join-Path $PWD 'out.jpg')); $encoder.Save($target); $target.Close()";

const INSTALL: &str = if cfg!(windows) {
    "Install HEIF Image Extensions from the Microsoft Store, or ImageMagick, or attach a JPEG."
} else {
    "Install heif-convert (Debian and Ubuntu: libheif-examples) or ImageMagick, or attach a JPEG."
};

pub fn is_heic(bytes: &[u8]) -> bool {
    matches!(bytes.get(4..12), Some(b"ftypheic" | b"ftypheix" | b"ftyphevc" | b"ftypmif1" | b"ftypmsf1"))
}

/// The sizes that its `ispe` boxes claim.
pub fn sizes(bytes: &[u8]) -> impl Iterator<Item = (u32, u32)> {
    let number = |bytes: &[u8]| bytes.iter().fold(0, |number, byte| number << 8 | u32::from(*byte));
    let boxes = bytes.windows(20).filter(|window| window.starts_with(b"\0\0\0\x14ispe"));
    boxes.map(move |window| (number(&window[12..16]), number(&window[16..])))
}

pub async fn to_jpeg(name: &str, bytes: &[u8], caller: &Caller) -> Result<Vec<u8>> {
    let mut cause = "no converter was found".to_owned();
    for (program, args) in CONVERTERS {
        let Ok(path) = which::which_in_global(program, caller.var("PATH")) else { continue };
        for path in path.take(1) {
            match convert(&path, args, bytes, caller).await {
                Ok(jpeg) => return Ok(jpeg),
                Err(error) => cause = format!("{program} failed: {error}"),
            }
        }
    }
    Err(Error::new(ErrorCode::Unsupported, format!("{name} is a HEIC image, and {cause}")).with_hint(INSTALL))
}

async fn convert(program: &Path, args: &[&str], bytes: &[u8], caller: &Caller) -> io::Result<Vec<u8>> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = builder.prefix("tabhand-").tempdir()?;
    tokio::fs::write(folder.path().join("in.heic"), bytes).await?;
    let mut command = Command::new(program);
    command.args(args).current_dir(&folder).env_clear().envs(&caller.env).stdin(Stdio::null()).kill_on_drop(true);
    let output = tokio::time::timeout(TIME_LIMIT, command.output()).await??;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(complaint.lines().next().map_or(output.status.to_string(), str::to_owned)));
    }
    // heif-convert numbers its output when the file holds several pictures.
    let single = folder.path().join("out.jpg");
    tokio::fs::read(if single.exists() { single } else { folder.path().join("out-1.jpg") }).await
}
