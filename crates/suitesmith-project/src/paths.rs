//! Arithmetic on paths, which reads no file.

use std::path::{Component, Path, PathBuf};

/// Without `.` and `..`, whatever links there are.
pub(crate) fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(component),
        }
    }
    plain
}

/// Where an absolute path lies if `root` stands for `/`.
pub(crate) fn mirrored(root: &Path, path: &Path) -> PathBuf {
    let names = path
        .components()
        .filter(|it| matches!(it, Component::Normal(_)));
    root.components().chain(names).collect()
}

/// `path` as seen from `base`, with forward slashes.
pub(crate) fn relative(base: &Path, path: &Path) -> String {
    let pairs = base.components().zip(path.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(path.components().skip(shared));
    let parts = parts.map(|it| it.as_os_str().to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}
