//! Choosing a package, and what its manifest says.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use cargo_metadata::{CrateType, Metadata, Target, TargetKind};

use crate::error::{Doing, Error};
use crate::process::tie;

/// Which package to work on and how to build it, as Cargo's own flags say.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct PackageSelection {
    /// `--manifest-path`. By default Cargo looks upwards from the current directory.
    pub manifest_path: Option<PathBuf>,
    /// `--package`.
    pub package: Option<String>,
    /// `--features`.
    pub features: Vec<String>,
    /// `--all-features`.
    pub all_features: bool,
    /// `--no-default-features`.
    pub no_default_features: bool,
    /// `--offline`.
    pub offline: bool,
    /// `--locked`.
    pub locked: bool,
    /// `--jobs`, for builds and for running tests. By default, one for each core.
    pub jobs: Option<usize>,
}

impl PackageSelection {
    /// The package of this `Cargo.toml`, or of the one in this folder.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        let path: PathBuf = path.into();
        let manifest = if path.is_dir() {
            path.join("Cargo.toml")
        } else {
            path
        };
        Self {
            manifest_path: Some(manifest),
            ..Self::default()
        }
    }

    pub(super) fn feature_flags(&self) -> impl Iterator<Item = String> {
        let switches = [
            (self.all_features, "--all-features"),
            (self.no_default_features, "--no-default-features"),
        ];
        let switches = switches.into_iter().filter(|(is_on, _)| *is_on);
        let features = self.features.iter().map(|it| format!("--features={it}"));
        features.chain(switches.map(|(_, flag)| flag.to_owned()))
    }
}

/// One package of a workspace.
#[derive(Debug, Clone)]
pub struct Package {
    pub(crate) metadata: cargo_metadata::Package,
    pub(crate) selection: PackageSelection,
    pub(crate) workspace_root: PathBuf,
    pub(crate) target_directory: PathBuf,
    /// Cargo's `build-dir`, which is the target directory unless the user has moved it.
    pub(crate) build_directory: PathBuf,
    /// The folder of each member of its workspace.
    pub(super) members: Arc<[PathBuf]>,
}

impl Package {
    /// The package that the selection names, or else the only default member or the root package.
    pub fn open(selection: &PackageSelection) -> Result<Self, Error> {
        let metadata = metadata(selection)?;
        let members = metadata.workspace_packages();
        let names = || members.iter().map(|it| it.name.to_string()).collect();
        let chosen = match (
            &selection.package,
            &metadata.workspace_default_packages()[..],
        ) {
            (Some(name), _) => members
                .iter()
                .find(|it| it.name == name || format!("{}@{}", it.name, it.version) == *name)
                .copied()
                .ok_or_else(|| Error::UnknownPackage {
                    name: name.clone(),
                    members: names(),
                })?,
            (None, [only]) => only,
            (None, _) => metadata
                .root_package()
                .ok_or_else(|| Error::AmbiguousPackage(names()))?,
        };
        Ok(Self::new(&metadata, &folders(&metadata), chosen, selection))
    }

    /// Every member of the workspace. Each gets those of the selection's features that it has.
    pub fn workspace(selection: &PackageSelection) -> Result<Vec<Self>, Error> {
        let metadata = metadata(selection)?;
        Self::several(&metadata, &metadata.workspace_packages(), selection)
    }

    /// The packages that `cargo test` would choose: the one that the selection names, or else every
    /// default member.
    pub fn chosen(selection: &PackageSelection) -> Result<Vec<Self>, Error> {
        if selection.package.is_some() {
            return Ok(vec![Self::open(selection)?]);
        }
        let metadata = metadata(selection)?;
        Self::several(&metadata, &metadata.workspace_default_packages(), selection)
    }

    fn several(
        workspace: &Metadata,
        members: &[&cargo_metadata::Package],
        selection: &PackageSelection,
    ) -> Result<Vec<Self>, Error> {
        let folders = folders(workspace);
        let new =
            |member: &&cargo_metadata::Package| Self::new(workspace, &folders, member, selection);
        let mut packages: Vec<Self> = members.iter().map(new).collect();
        // Cargo itself says what is wrong with a feature of one package.
        if packages.len() == 1 {
            return Ok(packages);
        }
        let lists = selection.features.iter();
        let features = lists.flat_map(|list| list.split([',', ' ']));
        let features: Vec<&str> = features.filter(|it| !it.is_empty()).collect();
        let is_unknown = |feature: &&&str| !packages.iter().any(|it| it.has_feature(feature));
        if let Some(unknown) = features.iter().find(is_unknown) {
            let message = format!("none of the chosen packages has the feature `{unknown}`");
            return Err(Error::Manifest(message));
        }
        for package in &mut packages {
            let own = features.iter().filter(|it| package.has_feature(it));
            package.selection.features = own.map(|it| (*it).to_owned()).collect();
        }
        Ok(packages)
    }

    /// The features that are asked of it, and that another version of it has too.
    pub(crate) fn features_shared_with(&self, other: &Self) -> Vec<String> {
        let features = self
            .selection
            .features
            .iter()
            .flat_map(|list| list.split([',', ' ']));
        features
            .filter(|it| other.has_feature(it))
            .map(str::to_owned)
            .collect()
    }

    /// Whether `--features` takes this name for the package: `FEATURE`, `PACKAGE/FEATURE` or
    /// `DEPENDENCY/FEATURE`.
    fn has_feature(&self, name: &str) -> bool {
        let Some((owner, _)) = name.split_once('/') else {
            return self.metadata.features.contains_key(name);
        };
        let owner = owner.trim_end_matches('?');
        let mut dependencies = self.metadata.dependencies.iter();
        owner == self.name()
            || dependencies.any(|it| it.rename.as_ref().unwrap_or(&it.name) == owner)
    }

    fn new(
        workspace: &Metadata,
        members: &Arc<[PathBuf]>,
        package: &cargo_metadata::Package,
        selection: &PackageSelection,
    ) -> Self {
        let build_directory = workspace.build_directory.as_ref();
        Self {
            metadata: package.clone(),
            selection: selection.clone(),
            workspace_root: workspace.workspace_root.clone().into(),
            target_directory: workspace.target_directory.clone().into(),
            build_directory: build_directory
                .unwrap_or(&workspace.target_directory)
                .into(),
            members: Arc::clone(members),
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    /// Its version.
    pub fn version(&self) -> String {
        self.metadata.version.to_string()
    }

    /// The folder of its manifest.
    pub fn root(&self) -> &Path {
        let manifest = self.metadata.manifest_path.as_std_path();
        manifest.parent().unwrap_or(manifest)
    }

    /// The folder of each member of its workspace.
    #[doc(hidden)]
    pub fn members(&self) -> &[PathBuf] {
        &self.members
    }

    /// The folder of its workspace's manifest.
    #[doc(hidden)]
    pub fn workspace_root(&self) -> &Path {
        &self.workspace_root
    }

    /// The folder `target/suitesmith/` of its workspace.
    #[doc(hidden)]
    pub fn workspace_directory(&self) -> PathBuf {
        self.target_directory.join("suitesmith")
    }

    /// Every member of its workspace, with those of its selection's features that each has.
    #[doc(hidden)]
    pub fn neighbours(&self) -> Result<Vec<Self>, Error> {
        Self::workspace(&PackageSelection {
            manifest_path: Some(self.metadata.manifest_path.clone().into()),
            package: None,
            ..self.selection.clone()
        })
    }

    /// Whether its library is a procedural macro.
    #[doc(hidden)]
    pub fn is_proc_macro(&self) -> bool {
        self.metadata.targets.iter().any(Target::is_proc_macro)
    }

    /// The folder for its builds and reports, under `target/suitesmith/`.
    pub fn directory(&self) -> PathBuf {
        self.workspace_directory().join(self.name())
    }

    /// How many things to do at once.
    pub fn jobs(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.selection.jobs.unwrap_or_else(cores).max(1)
    }

    /// The table `[package.metadata.suitesmith]`, or null.
    pub fn settings(&self) -> &serde_json::Value {
        &self.metadata.metadata["suitesmith"]
    }

    /// The name of the integration test whose root is this file.
    pub fn test_target(&self, path: &Path) -> Option<&str> {
        let path = fs::canonicalize(path).ok()?;
        let mut tests = self.metadata.targets.iter().filter(|it| it.is_test());
        tests
            .find(|it| fs::canonicalize(&it.src_path).is_ok_and(|own| own == path))
            .map(|it| it.name.as_str())
    }

    /// The same package, with the targets that it has now.
    #[doc(hidden)]
    pub fn reopened(&self) -> Result<Self, Error> {
        let manifest_path = Some(self.metadata.manifest_path.clone().into());
        Self::open(&PackageSelection {
            manifest_path,
            package: Some(self.name().to_owned()),
            ..self.selection.clone()
        })
    }

    /// The names of its binaries.
    #[doc(hidden)]
    pub fn binaries(&self) -> Vec<String> {
        let binaries = self.metadata.targets.iter().filter(|it| it.is_bin());
        binaries.map(|it| it.name.clone()).collect()
    }

    /// The library, if a test can link to it.
    pub(crate) fn library(&self) -> Result<&Target, Error> {
        if self.is_proc_macro() {
            return Err(Error::ProcMacro(self.name().to_owned()));
        }
        let linkable = |kind: &TargetKind| {
            matches!(kind, TargetKind::Lib | TargetKind::RLib | TargetKind::DyLib)
        };
        let mut targets = self.metadata.targets.iter();
        targets
            .find(|it| it.kind.iter().any(linkable))
            .ok_or_else(|| Error::NoLibrary(self.name().to_owned()))
    }

    /// Whether its library is built as a shared object, whose file name has no hash.
    pub(super) fn has_shared_library(&self) -> bool {
        let mut types = self.metadata.targets.iter().flat_map(|it| &it.crate_types);
        types.any(|it| matches!(it, CrateType::DyLib | CrateType::CDyLib))
    }
}

/// Whether the target is the package's library, of whatever crate type.
pub(crate) fn is_library(it: &Target) -> bool {
    !(it.is_bin() || it.is_test() || it.is_bench() || it.is_example() || it.is_custom_build())
}

fn folders(workspace: &Metadata) -> Arc<[PathBuf]> {
    let members = workspace.workspace_packages().into_iter();
    let folders = members.filter_map(|it| it.manifest_path.parent());
    folders.map(PathBuf::from).collect()
}

/// `cargo SUBCOMMAND`, with the flags that every subcommand takes.
pub(crate) fn cargo(selection: &PackageSelection, subcommand: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command
        .args([subcommand, "--color=never"])
        .stdin(Stdio::null());
    tie(&mut command);
    command.args(selection.offline.then_some("--offline"));
    command.args(selection.locked.then_some("--locked"));
    command
}

fn metadata(selection: &PackageSelection) -> Result<Metadata, Error> {
    let mut command = cargo(selection, "metadata");
    command.args(["--format-version=1", "--no-deps"]);
    if let Some(path) = &selection.manifest_path {
        command.arg("--manifest-path").arg(path);
    }
    let output = command.output().doing("run", "cargo")?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(Error::Manifest(
            said.trim().trim_start_matches("error: ").to_owned(),
        ));
    }
    serde_json::from_slice(&output.stdout).map_err(|error| Error::Manifest(error.to_string()))
}
