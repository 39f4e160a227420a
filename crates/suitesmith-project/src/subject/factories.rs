//! The user's test module of functions that make what we cannot.

use std::fs;
use std::path::{Path, PathBuf};

use super::Scope;
use super::probed::Probed;
use crate::cargo::Package;
use crate::error::{Doing, Error};
use crate::files::{digest, write_atomically};
use crate::library::{Description, Reach};
use crate::paths::{normalised, relative};

/// What a file of tests calls the module.
pub(crate) const MODULE: &str = "factories";

#[derive(Debug)]
pub(crate) struct Factories {
    path: PathBuf,
    pub(super) text: String,
}

impl Factories {
    /// Only an integration test can use them, and so a binary has none.
    pub(super) fn of(package: &Package, scope: &Scope) -> Result<Option<Self>, Error> {
        let Some(path) = scope.factories.as_ref().filter(|_| scope.binary.is_none()) else {
            return Ok(None);
        };
        let path = normalised(&package.root().join(path));
        let text = fs::read_to_string(&path).doing("read", &path)?;
        Ok(Some(Self { path, text }))
    }

    /// Declares the module in a file in `folder`, or anywhere.
    pub fn declaration(&self, folder: Option<&Path>) -> String {
        let path = folder.map_or(self.path.display().to_string(), |it| {
            relative(&normalised(it), &self.path)
        });
        let is_usual = [".rs", "/mod.rs"]
            .iter()
            .any(|it| path == format!("{MODULE}{it}"));
        let attribute = if is_usual {
            String::new()
        } else {
            format!("#[path = {path:?}]\n")
        };
        format!("#[allow(dead_code)]\n{attribute}mod {MODULE};\n")
    }

    /// The same on one line, which changes with the module's text.
    pub(super) fn for_worker(&self) -> String {
        format!(
            "{} /* {} */",
            self.declaration(None).replace('\n', " "),
            digest([&self.text])
        )
    }

    pub(super) fn describe(&self, probed: &Probed) -> Result<Description, Error> {
        let folder = probed.memo.folder(&[MODULE]);
        let root = folder.join("root.rs");
        write_atomically(
            &root,
            format!("#[path = {:?}] pub mod {MODULE};", self.path),
        )?;
        let described = probed
            .builder
            .describe_guest(&root, "suitesmith_factories", &folder);
        let file = described.map_err(|error| Error::Factories {
            path: self.path.clone(),
            reason: error.to_string(),
        })?;
        Description::parse(
            &fs::read(&file).doing("read", &file)?,
            Some("crate"),
            Reach::Public,
        )
    }
}
