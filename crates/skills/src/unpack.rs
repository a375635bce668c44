//! From a folder, an archive or uploaded files to skills. All of it happens in memory, so a refusal leaves nothing behind.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tabhand_protocol::skills::SkillFile;
use tabhand_protocol::{Error, ErrorCode, Result};

use crate::document::Document;
use crate::folders::document_in;
use crate::package::{DOCUMENT, Package};
use crate::{invalid, paths, quoted, too_large};

/// Its base64 must fit into one request from the panel.
pub const MAX_ARCHIVE_BYTES: u64 = 20 << 20;
/// Every message that runs a skill keeps a copy of it.
pub const MAX_UNPACKED_BYTES: u64 = 32 << 20;
pub const MAX_FILES: usize = 1000;
/// How much of a folder, archive or repository is searched for skills.
pub const MAX_ENTRIES: usize = 20_000;

/// A file that a source lists, before it is read. `key` is how the source finds it again.
pub struct Entry<K> {
    pub path: String,
    pub size: u64,
    /// Not a link, a device or a submodule.
    pub is_file: bool,
    pub key: K,
}

/// The files of one skill, with paths from its own folder.
pub struct Found<K> {
    folder: String,
    pub entries: Vec<Entry<K>>,
}

/// Finds the skills among `entries`, and holds them to the limits. `name` is that of the whole package.
pub fn plan<K>(mut entries: Vec<Entry<K>>, name: &str, only: Option<&str>) -> Result<Vec<Found<K>>> {
    check_count(entries.len())?;
    entries.retain(|entry| !paths::is_clutter(&entry.path));
    let split = |path: &str| path.rfind('/').map_or(0, |at| at + 1);
    let documents = entries.iter().map(|entry| entry.path.split_at(split(&entry.path)));
    let roots: BTreeSet<String> =
        documents.filter(|(_, file)| paths::is_document(file)).map(|(root, _)| root.into()).collect();
    let folder_of = |root: &str| root.split('/').rfind(|part| !part.is_empty()).unwrap_or(name).to_owned();
    // `only` is a folder's path, or else its name.
    let only_path = only.map(|only| format!("{}/", only.trim_start_matches("./").trim_end_matches('/')));
    let is_picked = |root: &str| match &only_path {
        Some(path) if roots.contains(path) => root == path,
        Some(path) => root.ends_with(&format!("/{path}")) || format!("{}/", folder_of(root)) == *path,
        None => true,
    };
    let mut skills = BTreeMap::<String, Vec<Entry<K>>>::new();
    for entry in entries {
        // The outermost one, since a skill may bundle examples of skills.
        let mut above =
            [0].into_iter().chain(entry.path.match_indices('/').map(|(at, _)| at + 1)).map(|end| &entry.path[..end]);
        let wanted = |root: &&str| roots.contains(*root) && is_picked(root);
        let Some(root) = above.find(wanted).map(str::to_owned) else { continue };
        if !paths::is_hidden(&entry.path[root.len()..]) {
            check_kind(&entry)?;
            let path = paths::checked(&entry.path[root.len()..])?;
            // Reading backslashes as slashes may have shown it to be no part of the skill.
            let counts = !(path.is_empty() || paths::is_hidden(&path) || paths::is_clutter(&path));
            skills.entry(root).or_default().extend(counts.then_some(Entry { path, ..entry }));
        }
    }
    if skills.is_empty() {
        return Err(match only {
            Some(only) => invalid(format!("it has no folder {} with a SKILL.md", quoted(only))),
            None => invalid("it holds no SKILL.md").with_hint("A skill is a folder with a SKILL.md in it."),
        });
    }
    check_size(skills.values().flatten().map(|entry| entry.size))?;
    skills.values().try_for_each(|entries| paths::check_together(entries.iter().map(|entry| entry.path.as_str())))?;
    Ok(skills.into_iter().map(|(root, entries)| Found { folder: folder_of(&root), entries }).collect())
}

fn check_count(entries: usize) -> Result<()> {
    if entries > MAX_ENTRIES { Err(too_large(format!("it holds more than {MAX_ENTRIES} entries"))) } else { Ok(()) }
}

fn check_kind<K>(entry: &Entry<K>) -> Result<()> {
    if entry.is_file {
        return Ok(());
    }
    Err(invalid(format!("{} is a link, or not a plain file", quoted(&entry.path)))
        .with_hint("Put a copy in its place, or import the folder that it leads to."))
}

pub fn check_size(sizes: impl Iterator<Item = u64>) -> Result<()> {
    match sizes.fold((0, 0u64), |(files, bytes), size| (files + 1, bytes.saturating_add(size))) {
        (files, _) if files > MAX_FILES => {
            Err(too_large(format!("it has {files} files, and the limit is {MAX_FILES}")))
        }
        (_, bytes) if bytes > MAX_UNPACKED_BYTES => {
            Err(too_large(format!("it unpacks to more than {} MB", MAX_UNPACKED_BYTES >> 20)))
        }
        _ => Ok(()),
    }
}

pub fn assemble<K>(found: Vec<Found<K>>, mut read: impl FnMut(&Entry<K>) -> Result<Vec<u8>>) -> Result<Vec<Package>> {
    let several = found.len() > 1;
    let one = |Found { folder, entries }: Found<K>| {
        let files = entries.iter().map(|entry| Ok((entry.path.clone(), read(entry)?)));
        let mut files = files.collect::<Result<BTreeMap<_, _>>>()?;
        let name = files.keys().find(|path| paths::is_document(path)).cloned().unwrap_or_default();
        let document = Document::parse(&files.remove(&name).unwrap_or_default(), &folder);
        let named = |error: Error| Error { message: format!("{}: {error}", quoted(&folder)), ..error };
        files.retain(|path, _| !paths::is_document(path));
        Ok(Package { document: if several { document.map_err(named) } else { document }?, files })
    };
    found.into_iter().map(one).collect()
}

/// At most `limit` bytes are believed, whatever a header or the file system said.
fn read_up_to(reader: impl Read, limit: u64, name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(name, cause))?;
    if bytes.len() as u64 > limit {
        return Err(too_large(format!("{} is larger than {}", quoted(name), in_words(limit))));
    }
    Ok(bytes)
}

fn in_words(bytes: u64) -> String {
    if bytes >= 1 << 20 { format!("{} MB", bytes >> 20) } else { format!("{bytes} bytes") }
}

pub fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    // Opening a pipe would wait for ever.
    if !path.metadata().map_err(|cause| unreadable(&name, cause))?.is_file() {
        return Err(unreadable(&name, "it is not a plain file"));
    }
    read_up_to(File::open(path).map_err(|cause| unreadable(&name, cause))?, limit, &name)
}

fn unreadable(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::FileError, format!("cannot read {name}: {cause}"))
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn path(path: &Path, only: Option<&str>) -> Result<Vec<Package>> {
    let path = &path.canonicalize().map_err(|cause| unreadable(&path.display().to_string(), cause))?;
    if path.is_dir() {
        return folder(path, only, false);
    }
    let bytes = read_file(path, MAX_ARCHIVE_BYTES).map_err(|error| match error.code {
        ErrorCode::LimitExceeded => error.with_hint("Unzip it, and import the folder."),
        _ => error,
    })?;
    single(&name_of(path), &path.parent().map(name_of).unwrap_or_default(), &bytes, only)
}

/// A folder that is the user's `own` may link its SKILL.md from elsewhere. Its other links are left out.
pub fn folder(root: &Path, only: Option<&str>, own: bool) -> Result<Vec<Package>> {
    let walk = walkdir::WalkDir::new(root).min_depth(1).into_iter();
    let is_wanted = |name: &str| !(paths::is_clutter(name) || (own && paths::is_hidden(name)));
    let mut entries = Vec::new();
    for (count, found) in walk.filter_entry(|it| is_wanted(&it.file_name().to_string_lossy())).enumerate() {
        check_count(count + 1)?;
        let found = found.map_err(|cause| unreadable(&root.display().to_string(), cause))?;
        let parts = found.path().strip_prefix(root).unwrap_or(found.path()).iter().map(|part| part.to_string_lossy());
        let mut path = parts.collect::<Vec<_>>().join("/");
        // A link to a skill elsewhere counts as a skill, so that it is refused rather than passed over in silence.
        let leads_out = || found.path().canonicalize().is_ok_and(|target| !target.starts_with(root));
        if !own && found.path_is_symlink() && leads_out() && document_in(found.path()).is_some() {
            path = format!("{path}/{DOCUMENT}");
        }
        let is_file = found.file_type().is_file() || (own && paths::is_document(&path));
        if is_file || !(own || found.file_type().is_dir()) {
            let size = found.path().metadata().map_or(0, |about| about.len());
            entries.push(Entry { path, size, is_file, key: found.into_path() });
        }
    }
    assemble(plan(entries, &name_of(root), only)?, |entry| read_file(&entry.key, entry.size))
}

/// An archive, whatever it is called, or a SKILL.md on its own.
fn single(name: &str, folder: &str, bytes: &[u8], only: Option<&str>) -> Result<Vec<Package>> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    if bytes.starts_with(b"PK") || ["zip", "skill"].contains(&extension.to_lowercase().as_str()) {
        return archive(bytes, stem, only);
    }
    if !paths::is_document(name) && !extension.eq_ignore_ascii_case("md") {
        return Err(invalid(format!("{} is not a skill", quoted(name)))
            .with_hint("Give a folder, a SKILL.md, a ZIP or .skill archive, or an HTTPS Git address."));
    }
    let document = Document::parse(bytes, if paths::is_document(name) { folder } else { stem })?;
    Ok(vec![Package { document, files: BTreeMap::new() }])
}

/// One bad entry refuses the archive, even outside its skills.
pub fn archive(bytes: &[u8], name: &str, only: Option<&str>) -> Result<Vec<Package>> {
    let damaged = |cause: zip::result::ZipError| {
        invalid(format!("the archive cannot be read: {cause}")).with_hint("Make a plain ZIP without a password.")
    };
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_count(archive.len())?;
    let mut entries = Vec::new();
    for key in 0..archive.len() {
        let file = archive.by_index_raw(key).map_err(damaged)?;
        // macOS writes UTF-8 without saying so.
        let written = str::from_utf8(file.name_raw()).map(Into::into).or_else(|_| file.name()).map_err(damaged)?;
        let kind = file.unix_mode().unwrap_or_default() >> 12;
        let entry =
            Entry { path: paths::checked(&written)?, size: file.size(), is_file: matches!(kind, 0 | 4 | 8), key };
        check_kind(&entry)?;
        if kind != 4 && !written.ends_with(['/', '\\']) {
            entries.push(entry);
        }
    }
    check_size(entries.iter().filter(|entry| !paths::is_clutter(&entry.path)).map(|entry| entry.size))?;
    let found = plan(entries, name, only)?;
    assemble(found, |entry| read_up_to(archive.by_index(entry.key).map_err(damaged)?, entry.size, &entry.path))
}

pub fn uploaded(files: Vec<SkillFile>, only: Option<&str>) -> Result<Vec<Package>> {
    let decode = |SkillFile { path, base64 }| {
        let bytes = BASE64_STANDARD.decode(base64).map_err(|cause| unreadable(&path, cause))?;
        Ok(Entry { path: paths::checked(&path)?, size: bytes.len() as u64, is_file: true, key: bytes })
    };
    let entries = files.into_iter().map(decode).collect::<Result<Vec<_>>>()?;
    match &entries[..] {
        [file] if !file.path.contains('/') => {
            single(&file.path, "", &read_up_to(&file.key[..], MAX_ARCHIVE_BYTES, &file.path)?, only)
        }
        _ => assemble(plan(entries, "", only)?, |entry| Ok(entry.key.clone())),
    }
}
