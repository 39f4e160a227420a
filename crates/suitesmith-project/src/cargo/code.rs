//! Building a package's library and binaries, as `cargo test` would.

use std::fs;

use cargo_metadata::Target;

use super::orders::{Key, Orders};
use super::{Builder, Output, Package, Survey, Swap, UnitKind, is_library};
use crate::error::Error;
use crate::files::{digest, stamp};

/// Which of a package's crates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Code {
    /// Or the builder's binary, if it has one.
    Library,
    LibraryAndBinaries,
}

impl Builder {
    pub fn survey(&self, code: Code) -> Result<Survey, Error> {
        let output = self.code(code, None)?.or_build_error(&self.package)?;
        self.survey_of(&self.package, &output)
    }

    /// What a build of the untouched code shows of one of its packages.
    pub fn survey_of(&self, package: &Package, output: &Output) -> Result<Survey, Error> {
        let id = &package.metadata.id;
        let is_code = |target: &Target| match &self.binary {
            Some(name) => target.is_bin() && target.name == *name,
            None => is_library(target) || target.is_bin(),
        };
        let mut units = output.units.clone();
        units.retain(|it| it.package == *id && it.form == UnitKind::Code && is_code(&it.target));
        units.sort_by_key(|it| it.target.is_bin());
        let artifacts = output.artifacts.iter().filter(|it| it.package_id == *id);
        let artifacts = Vec::from_iter(artifacts.filter(|it| is_code(&it.target)));
        let (Some(first), Some(artifact)) = (units.first(), artifacts.first()) else {
            let no_library = Error::NoLibrary(package.name().to_owned());
            return Err(self.binary.clone().map_or(no_library, Error::NoBinary));
        };
        let files = artifacts.iter().flat_map(|it| &it.filenames);
        let mut stamps: Vec<String> = files.map(|it| format!("{it} {}", stamp(it))).collect();
        stamps.sort();
        Ok(Survey {
            edition: first.target.edition.as_str().parse().unwrap_or(2024),
            cfg: first.cfg.clone(),
            features: artifact.features.clone(),
            rustc: first.rustc.clone(),
            target: first.triple.clone(),
            stamp: digest(stamps),
            units,
        })
    }

    pub fn code(&self, code: Code, swap: Option<&Swap>) -> Result<Output, Error> {
        if let (Some(_), Some(swap)) = (&self.binary, swap) {
            return self.binary_as_library(swap);
        }
        let targets = Vec::from_iter(self.packages().flat_map(|it| &it.metadata.targets));
        // Asking for examples makes Cargo unify features with the dev-dependencies, as for tests.
        let mut arguments = vec!["--examples", "--keep-going"];
        arguments.extend(targets.iter().any(|it| is_library(it)).then_some("--lib"));
        arguments.extend(
            (code == Code::LibraryAndBinaries || self.binary.is_some()).then_some("--bins"),
        );

        let is_shared = |it: &Target| {
            targets
                .iter()
                .any(|own| !own.is_example() && own.src_path == it.src_path)
        };
        let is_wanted = self.builds_examples && swap.is_some();
        let skipped = targets
            .iter()
            .filter(|it| it.is_example() && !is_wanted && !is_shared(it));
        let skipped = skipped.filter_map(|it| fs::canonicalize(&it.src_path).ok());
        let mut orders = Orders::default();
        orders.add_all(Key::Skipped, skipped.map(|it| it.display().to_string()));
        self.run("build", &arguments, swap, orders)
    }
}
