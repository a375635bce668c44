//! Skills from an HTTPS Git repository. Nothing is checked out, so no hook, filter or link of it ever acts.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tabhand_home::{Home, off_the_runtime, storage_error};
use tabhand_protocol::text::clip;
use tabhand_protocol::{Caller, Error, ErrorCode, Result, is_browser_variable};
use tokio::io::AsyncWriteExt;
use url::Url;

use crate::package::Package;
use crate::unpack::{self, Entry};
use crate::{invalid, quoted, too_large};

/// Only its newest commit is fetched, but that may hold much beside skills.
const MAX_DOWNLOAD_BYTES: u64 = 100 << 20;
const MAX_TIME: Duration = Duration::from_secs(120);
const SIZE_CHECK: Duration = Duration::from_millis(200);

#[derive(Debug, PartialEq)]
struct Address {
    repository: String,
    branch: Option<String>,
    /// Empty, or with a slash at its end.
    folder: String,
    name: String,
}

/// Also takes the address of a folder's or a SKILL.md's page on GitHub or GitLab.
fn address(written: &str) -> Result<Address> {
    let refuse = |why: &str| {
        Error::new(ErrorCode::InvalidUrl, why).with_hint("Give one such as https://git.example/team/skills.git.")
    };
    let mut url = Url::parse(written)
        .ok()
        .filter(|url| url.scheme() == "https")
        .ok_or_else(|| refuse("only an https:// Git address can be imported"))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(
            refuse("the address holds a login").with_hint("Leave it out, and keep it in Git's credential helper.")
        );
    }
    let path = url.path().trim_end_matches('/').to_owned();
    if path.ends_with(".zip") || path.ends_with(".skill") {
        return Err(refuse("that is an archive, not a repository").with_hint("Download it, and import the file."));
    }
    let parts: Vec<_> = path.split('/').collect();
    let page = (3..parts.len().saturating_sub(1)).find(|at| matches!(parts[*at], "tree" | "blob"));
    let (repository, inside) = parts.split_at(page.unwrap_or(parts.len()));
    let repository = repository.strip_suffix(&["-"]).unwrap_or(repository);
    let inside: Vec<_> = inside.iter().map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned()).collect();
    let folder = inside.iter().skip(2).filter(|part| !crate::paths::is_document(part));
    url.set_path(&repository.join("/"));
    url.set_query(None);
    url.set_fragment(None);
    Ok(Address {
        repository: url.into(),
        branch: inside.get(1).cloned(),
        folder: folder.map(|part| format!("{part}/")).collect(),
        name: repository.last().unwrap_or(&"").trim_end_matches(".git").to_owned(),
    })
}

pub async fn fetch(home: &Home, caller: &Caller, written: &str, only: Option<&str>) -> Result<Vec<Package>> {
    fetch_within(MAX_TIME, home, caller, written, only).await
}

async fn fetch_within(
    time: Duration,
    home: &Home,
    caller: &Caller,
    written: &str,
    only: Option<&str>,
) -> Result<Vec<Package>> {
    let address = address(written)?;
    let program = which::which_in("git", caller.var("PATH"), home.root()).map_err(|_| {
        Error::new(ErrorCode::Unsupported, "importing from a repository needs git, which is not on the PATH")
            .with_hint("Install Git, or download the repository as a ZIP and import that.")
    })?;
    let scratch = home.folder("scratch")?;
    let folder = tempfile::tempdir_in(&scratch).map_err(storage_error("create a folder in", &scratch))?;
    let git = Git { program, caller, folder: folder.path() };
    let late = || {
        Error::new(ErrorCode::Timeout, format!("the repository was not fetched within {} s", time.as_secs()))
            .with_hint("Clone it yourself, and import the folder.")
    };
    tokio::select! {
        packages = git.skills(&address, only) => packages,
        error = outgrown(folder.path()) => Err(error),
        () = tokio::time::sleep(time) => Err(late()),
    }
}

async fn outgrown(folder: &Path) -> Error {
    let files = || walkdir::WalkDir::new(folder).into_iter().flatten().filter_map(|file| file.metadata().ok());
    while files().filter(|about| about.is_file()).map(|about| about.len()).sum::<u64>() <= MAX_DOWNLOAD_BYTES {
        tokio::time::sleep(SIZE_CHECK).await;
    }
    too_large(format!("the repository is larger than {} MB", MAX_DOWNLOAD_BYTES >> 20))
        .with_hint("Clone it yourself, and import the skill's folder.")
}

struct Git<'a> {
    program: PathBuf,
    caller: &'a Caller,
    folder: &'a Path,
}

impl Git<'_> {
    async fn skills(&self, address: &Address, only: Option<&str>) -> Result<Vec<Package>> {
        let mut clone = vec!["clone", "--bare", "--quiet", "--template=", "--single-branch"];
        clone.extend(address.branch.iter().flat_map(|branch| ["--branch", branch]));
        let clone = |depth: &[&'static str]| [&clone, depth, &["--", &address.repository, "."]].concat();
        match self.run(&clone(&["--depth=1"]), "").await {
            // A repository that is served as plain files has no shallow clones.
            Err(error) if error.message.contains("dumb http") => self.run(&clone(&[]), "").await,
            // A page's address does not say where a branch's name ends.
            Err(error) if error.message.contains("Remote branch") => Err(error.with_hint(
                "For a commit, or a branch with a slash in its name, clone it yourself and import the folder.",
            )),
            cloned => cloned,
        }?;
        let listing = self.run(&["--git-dir=.", "ls-tree", "-r", "-l", "-z", "HEAD"], "").await?;
        let listing = String::from_utf8_lossy(&listing);
        let entries = listing.split('\0').filter_map(entry).filter(|entry| entry.path.starts_with(&address.folder));
        let found = unpack::plan(entries.collect(), &address.name, only)?;
        let wanted: String =
            found.iter().flat_map(|skill| &skill.entries).map(|entry| format!("{}\n", entry.key)).collect();
        let contents = self.run(&["--git-dir=.", "cat-file", "--batch"], &wanted).await?;
        off_the_runtime(move || {
            // Each comes as a line about it, its bytes, and a line end.
            let mut rest = &contents[..];
            unpack::assemble(found, |entry| {
                let start = rest.iter().position(|byte| *byte == b'\n').map_or(usize::MAX, |at| at + 1);
                let split = rest.get(start..).and_then(|rest| rest.split_at_checked(entry.size as usize));
                let (bytes, after) =
                    split.ok_or_else(|| invalid(format!("git did not give {}", quoted(&entry.path))))?;
                rest = after.get(1..).unwrap_or_default();
                Ok(bytes.to_vec())
            })
        })
        .await
    }

    async fn run(&self, arguments: &[&str], input: &str) -> Result<Vec<u8>> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::new(ErrorCode::DownloadFailed, format!("cannot fetch the repository: {cause}"))
                .with_hint("Check that `git clone` works for this address without asking anything.")
        };
        let mut child = tokio::process::Command::new(&self.program)
            .args(arguments)
            .current_dir(self.folder)
            .env_clear()
            .envs(self.caller.env.iter().filter(|(name, _)| is_for_git(name)))
            .envs([
                ("GIT_ALLOW_PROTOCOL", "https"),
                ("GIT_TERMINAL_PROMPT", "0"),
                ("GCM_INTERACTIVE", "never"),
                ("LC_ALL", "C"),
                // Git's helper outlives a killed Git, so it must give up on a silent server by itself.
                ("GIT_HTTP_LOW_SPEED_LIMIT", "1"),
                ("GIT_HTTP_LOW_SPEED_TIME", "30"),
            ])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .map_err(|cause| failed(&cause))?;
        let stdin = child.stdin.take();
        let feed = async move { Some(stdin?.write_all(input.as_bytes()).await) };
        let output = tokio::join!(feed, child.wait_with_output()).1.map_err(|cause| failed(&cause))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let cause = said.lines().find_map(|line| line.strip_prefix("fatal: ")).unwrap_or(said.trim());
            return Err(failed(&clip(cause, 300)));
        }
        Ok(output.stdout)
    }
}

/// What finds the user's Git settings, logins, proxy and certificates. `GIT_DIR` and its like would misdirect it.
fn is_for_git(name: &str) -> bool {
    const NAMES: &[&str] =
        &["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "SYSTEMROOT", "CURL_CA_BUNDLE", "DBUS_SESSION_BUS_ADDRESS"];
    const PREFIXES: &[&str] = &["GIT_SSL_", "GIT_CONFIG", "SSL_CERT_", "XDG_"];
    is_browser_variable(name) || NAMES.contains(&name) || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// From `MODE TYPE ID SIZE\tPATH`.
fn entry(line: &str) -> Option<Entry<String>> {
    let (about, path) = line.split_once('\t')?;
    let [mode, _, id, size] = about.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    Some(Entry {
        path: path.to_owned(),
        size: size.parse().unwrap_or(0),
        is_file: mode.starts_with("100"),
        key: id.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_download_is_ended_past_its_limit() {
        let folder = tempfile::tempdir().unwrap();
        let pack = std::fs::File::create(folder.path().join("pack")).unwrap();
        pack.set_len(MAX_DOWNLOAD_BYTES).unwrap();
        assert!(futures::FutureExt::now_or_never(outgrown(folder.path())).is_none());
        pack.set_len(MAX_DOWNLOAD_BYTES + 1).unwrap();
        assert_eq!(outgrown(folder.path()).await.code, ErrorCode::LimitExceeded);
    }

    #[tokio::test]
    async fn a_silent_server_is_given_up_on_and_nothing_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let home = Home::at(folder.path()).unwrap();
        let url = format!("https://{}/kit", silent.local_addr().unwrap());
        let caller = Caller { cwd: None, env: [("PATH".into(), std::env::var("PATH").unwrap())].into() };
        let error = fetch_within(Duration::from_secs(1), &home, &caller, &url, None).await.unwrap_err();
        assert_eq!(error.code, ErrorCode::Timeout);
        assert_eq!(std::fs::read_dir(home.path("scratch")).unwrap().count(), 0);
    }

    #[test]
    fn the_address_of_a_folders_page_names_its_repository_branch_and_folder() {
        for (written, repository, branch, folder) in [
            ("https://git.example/team/kit.git/", "https://git.example/team/kit.git", None, ""),
            ("https://git.example/a/kit/tree/main/报销 单", "https://git.example/a/kit", Some("main"), "报销 单/"),
            ("https://git.example/team/tree", "https://git.example/team/tree", None, ""),
            ("https://git.example/team/kit/tree/v2/all/pdf?x", "https://git.example/team/kit", Some("v2"), "all/pdf/"),
            (
                "https://git.example/a/b/kit/-/blob/main/pdf/SKILL.md",
                "https://git.example/a/b/kit",
                Some("main"),
                "pdf/",
            ),
        ] {
            let found = address(written).unwrap();
            assert_eq!((&*found.repository, found.branch.as_deref(), &*found.folder), (repository, branch, folder));
        }
        for refused in [
            "http://git.example/kit",
            "git@git.example:kit",
            "https://me:pw@git.example/kit",
            "https://git.example/a.zip",
        ] {
            assert_eq!(address(refused).unwrap_err().code, ErrorCode::InvalidUrl, "{refused}");
        }
    }
}
