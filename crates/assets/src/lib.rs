//! The built parts of `web/`, carried inside the binary.

/// The script that the engine runs in an isolated world of each frame.
pub fn page_script() -> &'static str {
    concat!(
        include_str!(concat!(env!("OUT_DIR"), "/page/page-shared.js")),
        include_str!(concat!(env!("OUT_DIR"), "/page/page.js"))
    )
}

/// Joins the page script once a frame is to be more than looked at.
pub fn page_tools_script() -> &'static str {
    include_str!(concat!(env!("OUT_DIR"), "/page/page-tools.js"))
}

/// The small script that runs in the page's own world.
pub fn probe_script() -> &'static str {
    include_str!(concat!(env!("OUT_DIR"), "/page/probe.js"))
}

/// Joins the page script's world while the user is recorded.
pub fn recorder_script() -> &'static str {
    include_str!(concat!(env!("OUT_DIR"), "/page/recorder.js"))
}

/// The unpacked extension, as relative paths with `/` and their contents.
pub fn extension_files() -> &'static [(&'static str, &'static [u8])] {
    include!(concat!(env!("OUT_DIR"), "/extension_files.rs"))
}
