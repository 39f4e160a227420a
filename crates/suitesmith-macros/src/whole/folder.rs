//! Reading a crate's sources, and writing their copy.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use suitesmith_instrument::SourceFile;
use walkdir::{DirEntry, WalkDir};

/// The Rust files in and below the root's folder, with the root first.
pub(super) fn read(package: &Path, root: &str) -> Result<Vec<SourceFile>, String> {
    let folder = package.join(Path::new(root).parent().unwrap_or(Path::new("")));
    // Cargo marks its output with this file.
    let is_source = |entry: &DirEntry| !entry.path().join("CACHEDIR.TAG").exists();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    // An editor's lock is a link to nowhere. If the crate does need such a file, rustc says so.
    for entry in walk.into_iter().filter_entry(is_source).flatten() {
        if entry.file_type().is_file() && entry.path().extension().is_some_and(|it| it == "rs") {
            let text = fs::read_to_string(entry.path())
                .map_err(|error| format!("cannot read {}: {error}", entry.path().display()))?;
            let path = entry.path().strip_prefix(package).unwrap_or(entry.path());
            let path = path.to_string_lossy().replace('\\', "/");
            files.push(SourceFile { path, text });
        }
    }
    files.sort_by_key(|file| file.path != root);
    Ok(files)
}

/// Makes `copy` hold just these files.
pub(super) fn write(files: &[SourceFile], package: &Path, copy: &Path) -> Result<(), String> {
    let failure = |error: io::Error| format!("cannot write into {}: {error}", copy.display());
    for file in files {
        let (original, path) = (package.join(&file.path), copy.join(&file.path));
        write_one(&file.text, &original, &path).map_err(failure)?;
    }
    // A module that has moved from `a.rs` to `a/mod.rs` must not be in both.
    for entry in WalkDir::new(copy).into_iter().flatten() {
        let is_wanted = files.iter().any(|it| copy.join(&it.path) == entry.path());
        if !is_wanted && entry.path().extension().is_some_and(|it| it == "rs") {
            fs::remove_file(entry.path()).map_err(failure)?;
        }
    }
    Ok(())
}

fn write_one(text: &str, original: &Path, path: &Path) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    // Cargo would build again after a file that is newer than the build's start.
    (file.as_file()).set_modified(fs::metadata(original)?.modified()?)?;
    file.persist(path)?;
    Ok(())
}
