//! What a release is made of: this platform's archive, the extension's store zip, and their checksums.

mod notices;
mod pack;
mod store;

use std::ffi::OsStr;
use std::fmt::Write;
use std::io::{Error, Result};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use clap::Args;
use sha2::{Digest, Sha256};

use self::pack::Files;
use crate::process::{output_of, succeed};
use crate::repository;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Each shell, and the name under which it looks for the script.
const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "tabhand.bash"),
    ("zsh", "_tabhand"),
    ("fish", "tabhand.fish"),
    ("powershell", "_tabhand.ps1"),
    ("elvish", "tabhand.elv"),
];

#[derive(Args)]
pub struct Dist {
    /// Pack this program, and build none.
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Where the files go [default: target/dist]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Dist {
    pub fn run(self) -> Result<()> {
        let target = repository().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()));
        let binary = std::path::absolute(self.binary.map_or_else(|| build(&target), Ok)?)?;
        let scratch = tempfile::tempdir()?;
        let tabhand = |arguments: &[&OsStr]| {
            output_of(Command::new(&binary).args(arguments).env("TABHAND_HOME", scratch.path().join("home")))
        };
        if tabhand(&["--version".as_ref()])?.trim() != format!("tabhand {VERSION}") {
            return Err(Error::other(format!("{} is not Tabhand {VERSION}", binary.display())));
        }

        // It comes out of the program, so that the two cannot differ.
        let unpacked = scratch.path().join("extension");
        tabhand(&["setup".as_ref(), "--unpack-to".as_ref(), unpacked.as_ref()])?;
        let extension = pack::zip(&store::prepare(pack::read_folder(&unpacked)?)?)?;

        let mut files = documents()?;
        files.insert("licenses/crates.txt".to_owned(), notices::of_crates()?.into());
        files.insert("licenses/extension.md".to_owned(), fs::read(unpacked.join("THIRD-PARTY-LICENSES.md"))?);
        files.insert(format!("tabhand{}", env::consts::EXE_SUFFIX), fs::read(&binary)?);
        for (shell, name) in COMPLETIONS {
            files.insert(format!("completions/{name}"), tabhand(&["completions".as_ref(), shell.as_ref()])?.into());
        }
        let name = format!("tabhand-{VERSION}-{}", output_of(Command::new("rustc").arg("--print=host-tuple"))?.trim());
        let files = files.into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)).collect();
        let archive = if cfg!(windows) {
            (format!("{name}.zip"), pack::zip(&files)?)
        } else {
            (format!("{name}.tar.gz"), pack::tar_gz(&files)?)
        };

        let artifacts = Files::from([archive, (format!("tabhand-extension-{VERSION}.zip"), extension)]);
        write(&self.out.unwrap_or_else(|| target.join("dist")), &artifacts)
    }
}

fn build(target: &Path) -> Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // The package alone, as `cargo install` builds it, so that no test tool switches on a feature of a dependency.
    cargo.args(["build", "--release", "--locked", "--package", "tabhand", "--target-dir"]).arg(target);
    succeed(&mut cargo)?;
    Ok(target.join(format!("release/tabhand{}", env::consts::EXE_SUFFIX)))
}

/// The licence, and the README with all that it links to.
fn documents() -> Result<Files> {
    let manual = pack::read_folder(&repository().join("docs"))?;
    let mut files: Files = manual.into_iter().map(|(path, bytes)| (format!("docs/{path}"), bytes)).collect();
    for entry in fs::read_dir(repository())? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name == "LICENSE" || name.ends_with(".md") {
            files.insert(name.clone(), fs::read(repository().join(name))?);
        }
    }
    Ok(files)
}

fn write(folder: &Path, artifacts: &Files) -> Result<()> {
    fs::create_dir_all(folder)?;
    let mut sums = String::new();
    for (name, bytes) in artifacts {
        fs::write(folder.join(name), bytes)?;
        let digest = hex::encode(Sha256::digest(bytes));
        let _ = writeln!(sums, "{digest}  {name}");
        println!("wrote {} ({:.1} MB)", folder.join(name).display(), bytes.len() as f64 / 1e6);
    }
    fs::write(folder.join("SHA256SUMS"), sums)
}
