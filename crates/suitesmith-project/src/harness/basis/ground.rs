//! What a test rests on beside the workspace's code: dependencies, features, flags and the toolchain.

use std::collections::BTreeSet;
use std::path::Path;

use cargo_metadata::{Artifact, BuildScript};

use super::files::{content_of, files_in, is_ours};
use crate::files::digest;
use crate::harness::{Executable, Harness};

impl Harness {
    /// What is the same for every test.
    pub(super) fn ground(&self) -> String {
        let tests = &self.outputs[1];
        let mut facts = BTreeSet::from([format!(
            "{} {:?} {:?} {} {}",
            env!("CARGO_PKG_VERSION"),
            self.builder.rustflags(),
            self.swap.flavour,
            self.has_copy(),
            self.is_confined(),
        )]);
        let artifacts = tests.artifacts.iter().chain(&tests.dependencies.artifacts);
        facts.extend(
            artifacts
                .filter(|it| !it.profile.test)
                .map(|it| self.artifact(it)),
        );
        facts.extend(tests.dependencies.scripts.iter().map(|it| self.script(it)));
        facts.extend(self.code_units().flat_map(|it| it.variables.clone()));

        // A package that a path names can change and keep its version.
        let known = BTreeSet::from_iter(self.code_units().map(|it| &it.package));
        let others = tests.dependencies.artifacts.iter();
        let others =
            others.filter(|it| is_local(&it.package_id.repr) && !known.contains(&it.package_id));
        let folders = BTreeSet::from_iter(others.filter_map(|it| it.manifest_path.parent()));
        facts.extend(folders.into_iter().map(|it| self.folder(it.as_std_path())));
        digest(BTreeSet::from_iter(
            facts.iter().map(|it| self.portable(it)),
        ))
    }

    /// What is particular to one executable.
    pub(super) fn ground_of(&self, executable: &Executable) -> String {
        let launch = &executable.launch;
        let set = launch.variables.iter().filter(|(name, _)| !is_ours(name));
        let mut facts = BTreeSet::from_iter(set.map(|(name, value)| format!("{name}={value}")));
        facts.insert(format!(
            "{:?} {:?}",
            launch.executable.file_name(),
            launch.runner
        ));
        match &executable.unit {
            Some(unit) => facts.extend(unit.variables.iter().cloned()),
            // A doctest is a comment, which no other digest holds.
            None => facts.extend(executable.texts.iter().cloned()),
        }
        digest(facts.iter().map(|it| self.portable(it)))
    }

    /// Cargo names each file by a hash of the compiler, the profile and all that it is linked to.
    fn artifact(&self, artifact: &Artifact) -> String {
        let names = Vec::from_iter(artifact.filenames.iter().map(|it| it.file_name()));
        let Artifact {
            package_id,
            features,
            profile,
            ..
        } = artifact;
        format!("{package_id} {features:?} {profile:?} {names:?}")
    }

    fn script(&self, script: &BuildScript) -> String {
        let BuildScript {
            package_id,
            linked_libs,
            cfgs,
            env,
            out_dir,
            ..
        } = script;
        let written = is_local(&package_id.repr).then(|| self.folder(out_dir.as_std_path()));
        format!("{package_id} {linked_libs:?} {cfgs:?} {env:?} {written:?}")
    }

    fn folder(&self, folder: &Path) -> String {
        let describe = |it: std::path::PathBuf| format!("{} {}", it.display(), content_of(&it));
        digest(files_in(folder).map(describe).map(|it| self.portable(&it)))
    }

    /// A text without the folders that differ from one checkout to another.
    pub(super) fn portable(&self, text: &str) -> String {
        let package = self.package();
        let folders = [
            self.builder.target_directory(),
            &package.target_directory,
            &package.workspace_root,
        ];
        let remove = |text: String, folder: &Path| text.replace(&*folder.to_string_lossy(), "");
        folders.into_iter().fold(text.to_owned(), remove)
    }
}

fn is_local(package_id: &str) -> bool {
    package_id.starts_with("path+")
}
