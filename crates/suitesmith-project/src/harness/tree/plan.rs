//! What the copy of a workspace holds.
//!
//! It mirrors the whole path of each file, so a relative path means in the copy what it did.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use crate::paths::{mirrored, normalised};

/// Histories that tests seldom ask about.
const OTHER_HISTORIES: &[&str] = &[".hg", ".jj", ".svn"];
/// What a link leads to outside the workspace is copied too, up to these limits.
const MAX_OUTSIDE_BYTES: u64 = 64 << 20;
const MAX_OUTSIDE_FILES: u64 = 10_000;

#[derive(Debug)]
pub(super) enum Entry {
    Folder,
    File {
        original: PathBuf,
        metadata: Metadata,
    },
    Link(PathBuf),
    Text(String),
}

#[derive(Debug)]
pub(super) struct Plan {
    /// What stands for `/`.
    root: PathBuf,
    /// The contents of each folder of the copy. A folder comes before those in it.
    pub folders: BTreeMap<PathBuf, BTreeMap<OsString, Entry>>,
    /// The links whose targets are too large to copy, and which therefore lead nowhere.
    pub broken_links: Vec<PathBuf>,
    /// The real paths that are copied with all that they hold.
    originals: Vec<PathBuf>,
    left_out: Vec<PathBuf>,
    /// Whether a link may lead to a real file, as nothing can be written there.
    is_confined: bool,
}

impl Plan {
    pub fn new(root: &Path, left_out: Vec<PathBuf>, is_confined: bool) -> Self {
        Self {
            root: root.to_owned(),
            folders: BTreeMap::from([(root.to_owned(), BTreeMap::new())]),
            broken_links: Vec::new(),
            originals: Vec::new(),
            left_out,
            is_confined,
        }
    }

    /// Where a real path lies in the copy.
    pub fn place(&self, real: &Path) -> PathBuf {
        mirrored(&self.root, real)
    }

    /// Copies a real path with all that it holds.
    pub fn copy(&mut self, real: &Path) {
        if !self.holds(real) {
            self.originals.push(real.to_owned());
            self.visit(real);
        }
    }

    /// Adds the Git repository that `workspace` lies in. Where that is safe, the rest of its files
    /// can be read through links.
    pub fn add_repository(&mut self, workspace: &Path) {
        let Some(top) = workspace.ancestors().find(|it| it.join(".git").exists()) else {
            return;
        };
        self.copy(&top.join(".git"));
        let above = workspace.ancestors().skip(1);
        for folder in above
            .filter(|it| self.is_confined && it.starts_with(top))
            .collect::<Vec<_>>()
        {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let contents = self.folders.entry(self.place(folder)).or_default();
                contents
                    .entry(entry.file_name())
                    .or_insert(Entry::Link(entry.path()));
            }
        }
    }

    /// Puts an entry where the real path lies in the copy.
    pub fn add(&mut self, real: &Path, entry: Entry) {
        let (Some(parent), Some(name)) = (real.parent(), real.file_name()) else {
            return;
        };
        if !self.folders.contains_key(&self.place(parent)) {
            self.add(parent, Entry::Folder);
        }
        if matches!(entry, Entry::Folder) {
            self.folders.entry(self.place(real)).or_default();
        }
        let contents = self.folders.entry(self.place(parent)).or_default();
        contents.insert(name.to_owned(), entry);
    }

    fn holds(&self, real: &Path) -> bool {
        self.originals.iter().any(|it| real.starts_with(it))
    }

    fn visit(&mut self, real: &Path) {
        // What we may not read, the tests may not either.
        let Ok(metadata) = fs::symlink_metadata(real) else {
            return;
        };
        if metadata.is_symlink() {
            self.visit_link(real);
        } else if metadata.is_dir() {
            self.visit_folder(real);
        } else if let Some(repository) = git_directory(real) {
            self.visit_git_file(real, &repository);
        } else if metadata.is_file() {
            let original = real.to_owned();
            self.add(real, Entry::File { original, metadata });
        }
    }

    fn visit_folder(&mut self, real: &Path) {
        let is_history = OTHER_HISTORIES.iter().any(|name| real.ends_with(name));
        let is_cache =
            real.join("CACHEDIR.TAG").exists() && !self.originals.iter().any(|it| it == real);
        if is_history || is_cache || self.left_out.iter().any(|it| it == real) {
            return;
        }
        // Git can borrow its objects, which are most of a repository.
        if real.ends_with("objects") && real.with_file_name("HEAD").is_file() {
            let alternates = Entry::Text(format!("{}\n", real.display()));
            return self.add(&real.join("info/alternates"), alternates);
        }
        if real.ends_with(".git/lfs") {
            return;
        }
        self.add(real, Entry::Folder);
        for entry in fs::read_dir(real).into_iter().flatten().flatten() {
            self.visit(&entry.path());
        }
    }

    /// A worktree or a submodule has a file that names its part of a repository.
    fn visit_git_file(&mut self, real: &Path, directory: &Path) {
        let common = fs::read_to_string(directory.join("commondir")).unwrap_or_default();
        self.copy(&normalised(&directory.join(common.trim_end())));
        self.copy(directory);
        let text = format!("gitdir: {}\n", self.place(directory).display());
        self.add(real, Entry::Text(text));
    }

    fn visit_link(&mut self, real: &Path) {
        let (Ok(text), Some(parent)) = (fs::read_link(real), real.parent()) else {
            return;
        };
        let hop = normalised(&parent.join(&text));
        let target = real.canonicalize().unwrap_or_else(|_| hop.clone());
        let stays_inside = normalised(&self.place(parent).join(&text)) == self.place(&hop);
        let link = if stays_inside && self.holds(&hop) {
            // Git and tests may compare its text.
            text
        } else if self.holds(&target) || !target.exists() {
            self.place(&target)
        } else if !target.is_file() && !target.is_dir() {
            // A device, such as `/dev/null`.
            target
        } else if is_small(&target) {
            self.copy(&target);
            self.place(&target)
        } else if self.originals.iter().any(|it| it.starts_with(&target)) {
            self.place(&target)
        } else if self.is_confined {
            target
        } else {
            self.broken_links.push(real.to_owned());
            self.place(&target)
        };
        self.add(real, Entry::Link(link));
    }
}

/// The folder that a `.git` file names.
fn git_directory(file: &Path) -> Option<PathBuf> {
    let text = fs::read_to_string(Some(file).filter(|it| it.ends_with(".git"))?).ok()?;
    let named = text.strip_prefix("gitdir:")?.trim();
    file.parent()?.join(named).canonicalize().ok()
}

fn is_small(path: &Path) -> bool {
    let (mut bytes, mut files) = (0, 0);
    let mut open = vec![path.to_owned()];
    while let Some(path) = open.pop() {
        let Ok(metadata) = fs::symlink_metadata(&path) else {
            continue;
        };
        bytes += metadata.len();
        files += 1;
        if bytes > MAX_OUTSIDE_BYTES || files > MAX_OUTSIDE_FILES {
            return false;
        }
        if metadata.is_dir() {
            open.extend(
                fs::read_dir(path)
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|it| it.path()),
            );
        }
    }
    true
}
