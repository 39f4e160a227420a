//! A copy of the workspace, in which mutants run. It is restored after any run that changes it.

mod news;
mod plan;
mod restore;
#[cfg(all(test, unix))]
mod tests;
#[cfg_attr(not(target_os = "linux"), path = "no_watcher.rs")]
mod watcher;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use self::news::News;
use self::plan::{Entry, Plan};
pub(super) use self::restore::remove;
use self::watcher::Watcher;
use crate::Error;
use crate::error::Doing;

/// The real folders that a copy is made from.
#[derive(Debug, Clone, Copy)]
pub(super) struct Folders<'a> {
    pub workspace: &'a Path,
    pub packages: &'a [&'a Path],
    /// The user's target directory, and `build-dir`.
    pub builds: [&'a Path; 2],
    /// The folders of our own build, which take their places in the copy's target directory.
    pub outputs: &'a [PathBuf],
    /// The folders outside the copy that are emptied with it.
    pub scratch: &'a [PathBuf],
    /// Whether to note what is opened in the copy.
    pub notes_reads: bool,
}

#[derive(Debug)]
pub(super) struct Tree {
    plan: Plan,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    watcher: Option<Watcher>,
    /// The folders that are known to have changed since the last restoration.
    changed: BTreeSet<PathBuf>,
    /// The files and folders that tests have opened, if all of them are known.
    opened: Option<BTreeSet<PathBuf>>,
}

impl Tree {
    /// Makes the copy under `root`, or brings the one that is there up to date.
    pub fn copy(folders: Folders<'_>, root: &Path, is_confined: bool) -> Result<Self, Error> {
        let real = |path: &Path| path.canonicalize().doing("read", path);
        let workspace = real(folders.workspace)?;
        let builds = Vec::from_iter(folders.builds.iter().flat_map(|it| it.canonicalize()));
        let mut plan = Plan::new(root, builds, is_confined);
        plan.copy(&workspace);
        for package in folders.packages {
            plan.copy(&real(package)?);
        }
        plan.add_repository(&workspace);
        // Tests look for binaries here, and so does Cargo if they run it.
        if folders.builds[0] == folders.workspace.join("target") {
            let target = workspace.join("target");
            plan.add(&target, Entry::Folder);
            for output in folders.outputs {
                let name = output.file_name().unwrap_or_default();
                plan.add(&target.join(name), Entry::Link(output.clone()));
            }
        }
        plan.folders.extend(
            folders
                .scratch
                .iter()
                .map(|it| (it.clone(), BTreeMap::new())),
        );

        let state = State {
            watcher: None,
            changed: plan.folders.keys().cloned().collect(),
            opened: folders.notes_reads.then(BTreeSet::new),
        };
        let tree = Self {
            plan,
            state: Mutex::new(state),
        };
        tree.restore()?;
        Ok(tree)
    }

    /// What stands for `/`.
    pub fn root(&self) -> PathBuf {
        self.plan.place(Path::new("/"))
    }

    /// Where a real path lies in the copy.
    pub fn place(&self, path: &Path) -> PathBuf {
        self.plan
            .place(&fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()))
    }

    /// The links whose targets are too large to copy, and which lead nowhere in the copy.
    pub fn broken_links(&self) -> &[PathBuf] {
        &self.plan.broken_links
    }

    /// Whether anything has written to the copy since it was last restored.
    pub fn is_changed(&self) -> bool {
        let mut state = self.state();
        self.look(&mut state);
        !state.changed.is_empty()
    }

    /// The real path of each file and folder that tests have opened in the copy, if that is known.
    pub fn opened(&self) -> Option<Vec<PathBuf>> {
        let (mut state, root) = (self.state(), self.root());
        self.look(&mut state);
        let opened = state.watcher.as_ref().and(state.opened.as_ref())?.iter();
        let inside = opened.filter_map(|it| it.strip_prefix(&root).ok());
        Some(inside.map(|it| Path::new("/").join(it)).collect())
    }

    /// Undoes whatever tests did to the copy. None may be running.
    pub fn restore(&self) -> Result<(), Error> {
        let mut state = self.state();
        self.look(&mut state);
        let changed = std::mem::take(&mut state.changed);
        for path in &changed {
            restore::folder(path, &self.plan.folders[path]).doing("restore", path)?;
        }
        // Our own changes are no news.
        let is_watching = state.watcher.as_mut().and_then(Watcher::news).is_some();
        if !is_watching && !changed.is_empty() {
            state.watcher = Watcher::new(self.plan.folders.keys(), state.opened.is_some());
        }
        Ok(())
    }

    fn look(&self, state: &mut State) {
        let folders = &self.plan.folders;
        let is_intact = || {
            folders
                .iter()
                .all(|(path, contents)| restore::is_intact(path, contents))
        };
        match state.watcher.as_mut().map(Watcher::news) {
            Some(Some(News { changed, opened })) => {
                state.changed.extend(changed);
                if let Some(all) = &mut state.opened {
                    all.extend(opened);
                }
            }
            None if !state.changed.is_empty() || is_intact() => {}
            _ => {
                state.watcher = None;
                state.opened = None;
                state.changed = folders.keys().cloned().collect();
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
