//! What tells one state of a package from another, on any machine.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use serde_json::{Value, json};

use super::Package;
use crate::error::{Doing, Error};
use crate::files::digest;

impl Package {
    /// Its version, features and compiler, and a digest of its manifest and of the Rust files in
    /// its library's folder. It builds nothing, and names no path.
    pub fn fingerprint(&self) -> Result<Value, Error> {
        let entry = self.library()?.src_path.as_std_path();
        let folder = entry.parent().unwrap_or(entry);
        let mut files = vec![self.metadata.manifest_path.clone().into()];
        self.rust_files(folder, &mut files).doing("read", folder)?;
        let read = |file: &PathBuf| fs::read(file).doing("read", file);
        let sources: Vec<_> = files.iter().map(read).collect::<Result<_, _>>()?;

        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
        let rustc = rustc.current_dir(self.root()).arg("--version").output();
        Ok(json!({
            "version": self.version(),
            "sources": digest(sources),
            "rustc": String::from_utf8_lossy(&rustc.doing("run", "rustc")?.stdout).trim(),
            "features": self.selection.features,
            "all_features": self.selection.all_features,
            "no_default_features": self.selection.no_default_features,
        }))
    }

    pub(crate) fn rust_files(&self, folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
        let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let path = entry.path();
            if entry.file_type()?.is_dir() && path != self.target_directory {
                self.rust_files(&path, files)?;
            } else if path.extension().is_some_and(|it| it == "rs") && path.is_file() {
                files.push(path);
            }
        }
        Ok(())
    }
}
