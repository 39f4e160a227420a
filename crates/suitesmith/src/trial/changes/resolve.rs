//! Finding the files that a diff means.
//!
//! Its paths may start at the repository, the workspace, the package or elsewhere, and may have a
//! prefix of any depth. So each reading of a path is tried, and the lines shown decide.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::{ChangedFile, Changes, DiffError, plain};
use crate::project::harness::SourceFile;

impl Changes {
    /// The changed lines of each of the `sources` of the package at `root`. `members` are the
    /// folders of its workspace's packages.
    pub(in crate::trial) fn lines(
        &self,
        root: &Path,
        members: &[PathBuf],
        sources: &[SourceFile],
    ) -> Result<Vec<BTreeSet<u32>>, DiffError> {
        let tree = Tree::new(root, members, sources);
        let mut lines = vec![BTreeSet::new(); sources.len()];
        for file in &self.0 {
            for source in tree.meant_by(file)? {
                lines[source].extend(&file.touched);
            }
        }
        Ok(lines)
    }
}

/// All its paths are real ones, with no links.
struct Tree {
    root: PathBuf,
    members: Vec<PathBuf>,
    /// The position of each source.
    sources: BTreeMap<PathBuf, usize>,
    /// The folders from which a diff's paths may start.
    bases: BTreeSet<PathBuf>,
}

impl Tree {
    fn new(root: &Path, members: &[PathBuf], sources: &[SourceFile]) -> Self {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let paths = sources.iter().map(|it| real(&root.join(&it.path)));
        let sources = BTreeMap::from_iter(paths.zip(0..));
        let members = Vec::from_iter(members.iter().map(|it| real(it)));
        let places = sources
            .keys()
            .chain(&members)
            .map(PathBuf::as_path)
            .chain([root]);
        Self {
            bases: places
                .flat_map(Path::ancestors)
                .map(Path::to_owned)
                .collect(),
            root: real(root),
            members,
            sources,
        }
    }

    /// The sources that a changed file stands for. If several fit, all do: too much is safe.
    fn meant_by(&self, file: &ChangedFile) -> Result<Vec<usize>, DiffError> {
        let is_rust = file.path.ends_with(".rs");
        let (mut meant, mut is_found, mut mismatch) = (Vec::new(), false, None);
        for readings in self.readings(&file.path) {
            let mut is_anothers = false;
            for path in readings {
                let source = self.sources.get(&path).copied();
                if file.is_opaque && self.holds_source(&path) {
                    return Err(DiffError::Opaque(file.path.clone()));
                }
                if file.is_opaque || !is_rust && source.is_none() {
                    is_anothers |= self.is_another_members(&path);
                } else if let Some(line) = first_difference(file, &path) {
                    mismatch.get_or_insert((path, line));
                } else {
                    is_found = true;
                    is_anothers |= source.is_none() && self.is_another_members(&path);
                    meant.extend(source);
                }
            }
            if is_anothers || !meant.is_empty() {
                break;
            }
        }
        match mismatch {
            _ if is_found || file.is_opaque => Ok(meant),
            Some((path, line)) => Err(DiffError::Stale {
                file: path
                    .strip_prefix(&self.root)
                    .unwrap_or(&path)
                    .display()
                    .to_string(),
                line,
            }),
            None if is_rust && !file.touched.is_empty() => {
                Err(DiffError::Missing(file.path.clone()))
            }
            None => Ok(meant),
        }
    }

    /// What is there under the path, in groups: first with a prefix of one name or none, as Git
    /// writes it, and then with each longer one.
    fn readings(&self, path: &str) -> Vec<BTreeSet<PathBuf>> {
        let names = Path::new(path).components();
        let names = Vec::from_iter(names.filter(|it| matches!(it, Component::Normal(_))));
        let mut groups = vec![BTreeSet::new(); names.len()];
        for depth in 0..names.len() {
            let rest = PathBuf::from_iter(&names[depth..]);
            let found = self
                .bases
                .iter()
                .flat_map(|base| base.join(&rest).canonicalize());
            groups[depth.saturating_sub(1)].extend(found);
        }
        groups
    }

    fn holds_source(&self, path: &Path) -> bool {
        let mut from_there = self.sources.range(path.to_owned()..);
        from_there
            .next()
            .is_some_and(|(it, _)| it.starts_with(path))
    }

    fn is_another_members(&self, path: &Path) -> bool {
        let package = path.ancestors().find(|it| it.join("Cargo.toml").is_file());
        package.is_some_and(|it| it != self.root && self.members.iter().any(|member| member == it))
    }
}

/// The first line that the diff shows otherwise than the file has it.
fn first_difference(file: &ChangedFile, path: &Path) -> Option<u32> {
    let bytes = fs::read(path).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<&str> = text.lines().map(plain).collect();
    let differs = |(number, text): &&(u32, String)| {
        lines.get((*number as usize).wrapping_sub(1)) != Some(&text.as_str())
    };
    file.shown.iter().find(differs).map(|(number, _)| *number)
}
