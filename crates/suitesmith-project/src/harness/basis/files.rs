//! The files and variables that tests may read as they run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

use crate::files::digest;
use crate::harness::Harness;

/// Longer strings are no paths.
const MAX_PATH: usize = 255;

/// A digest of a file's bytes, or of the names in a folder. It is empty if there is neither.
pub fn content_of(path: &Path) -> String {
    match fs::metadata(path) {
        Ok(it) if it.is_dir() => {
            let entries = fs::read_dir(path).into_iter().flatten().flatten();
            let names = BTreeSet::from_iter(entries.map(|it| it.file_name()));
            digest(names.iter().map(|it| it.as_encoded_bytes()))
        }
        // What the kernel makes up, such as the files in `/proc`, has no length.
        Ok(it) if it.is_file() && it.len() > 0 => digest(fs::read(path)),
        Ok(_) => digest([""]),
        Err(_) => String::new(),
    }
}

/// The files in a folder at any depth, but for builds and histories.
pub(super) fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_kept = |it: &walkdir::DirEntry| {
        it.depth() == 0 || it.file_name() != ".git" && !it.path().join("CACHEDIR.TAG").exists()
    };
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let files = entries
        .filter_entry(is_kept)
        .flatten()
        .filter(|it| it.file_type().is_file());
    files.map(walkdir::DirEntry::into_path)
}

/// What the strings of some code stand for if they are variables or paths. This sees a file that is
/// only looked for, or that lies outside the workspace.
pub(super) fn named_by(strings: &BTreeSet<String>, harness: &Harness) -> String {
    let mut facts = Vec::new();
    let is_name = |it: &&String| (1..MAX_PATH).contains(&it.len()) && !it.contains(['\0', '\n']);
    for string in strings.iter().filter(is_name) {
        let is_variable = !string.contains('=') && !is_ours(string);
        let value = is_variable.then(|| env::var(string).ok()).flatten();
        for name in [string].into_iter().chain(&value) {
            for path in harness.builder.packages().map(|it| it.root().join(name)) {
                // A string such as "/" names a folder only by chance.
                let content = if path.is_dir() {
                    "folder".to_owned()
                } else {
                    content_of(&path)
                };
                facts.extend((!content.is_empty()).then(|| format!("{string} {content}")));
            }
        }
        facts.extend(value.map(|it| format!("{string}={}", harness.portable(&it))));
    }
    facts.join("\0")
}

/// Whether Cargo or we decide a variable's value in a test, from what counts anyway.
pub(super) fn is_ours(name: &str) -> bool {
    let prefixes = [
        "CARGO",
        "SUITESMITH_",
        "RUSTC_",
        "RUSTUP_",
        "RUST_RECURSION",
        "LD_",
        "DYLD_",
        "SSL_CERT",
    ];
    prefixes.iter().any(|it| name.starts_with(it))
        || ["PATH", "OUT_DIR", "RUSTDOC", "TMPDIR", "_"].contains(&name)
}

impl Harness {
    /// The real files and folders that tests have opened in the workspace so far. Where that is not
    /// known, it is all of its files.
    pub fn opened(&self) -> BTreeSet<PathBuf> {
        let package = self.package();
        let mut paths: BTreeSet<_> = match self.workplace.opened() {
            Some(opened) => opened.into_iter().collect(),
            None => self
                .workplace
                .sources()
                .flat_map(|it| files_in(it))
                .collect(),
        };
        // The others are what tests have made themselves.
        paths.retain(|it| it.exists() && !it.starts_with(&package.target_directory));
        paths
    }
}
