//! Where a package's tests run, and where they may write.

use std::io;
use std::path::{Path, PathBuf};

use super::Options;
use super::tree::{Folders, Tree};
use crate::cargo::{Builder, Flavour, Launch};
use crate::process::Sandbox;
use crate::{Error, Package, write_atomically};

#[derive(Debug)]
pub(super) struct Workplace {
    package: Package,
    /// The folder of each package that is built.
    roots: Vec<PathBuf>,
    /// Absent if tests run in the package's own folder.
    tree: Option<Tree>,
    /// Our target directory.
    build: PathBuf,
    /// Whether tests can write only here, in the build folder and in their temporary folder.
    pub is_confined: bool,
    /// What the user should know about it.
    pub warnings: Vec<String>,
}

impl Workplace {
    pub fn new(builder: &Builder, options: &Options, flavour: Flavour) -> Result<Self, Error> {
        let package = &builder.package;
        let wants_confinement = options.mutants && !options.unconfined;
        let is_confined = wants_confinement && Sandbox::is_available();
        let mut warnings = Vec::new();
        if wants_confinement && !is_confined {
            let warning = "this system has no Landlock, so a mutant can write wherever you can";
            warnings.push(warning.to_owned());
        }
        let has_copy = options.mutants && !options.in_place;
        let tree = has_copy
            .then(|| copy(builder, flavour, is_confined, options.notes_reads))
            .transpose()?;
        for link in tree.iter().flat_map(Tree::broken_links) {
            let link = link.display();
            warnings.push(format!(
                "{link} leads nowhere in the copy: its target is too large to copy"
            ));
        }
        Ok(Self {
            package: package.clone(),
            roots: builder.packages().map(|it| it.root().to_owned()).collect(),
            tree,
            build: builder.target_directory().to_owned(),
            is_confined,
            warnings,
        })
    }

    /// The folder of each package in the copy, if there is one.
    pub fn homes(&self) -> Vec<PathBuf> {
        let place = |root: &PathBuf| Some(self.tree.as_ref()?.place(root));
        self.roots.iter().filter_map(place).collect()
    }

    pub fn has_copy(&self) -> bool {
        self.tree.is_some()
    }

    /// The real paths of what tests have opened in the copy, if that is known.
    pub fn opened(&self) -> Option<Vec<PathBuf>> {
        self.tree.as_ref()?.opened()
    }

    /// The real folders that hold the sources.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.roots.iter().chain([&self.package.workspace_root])
    }

    /// Moves a launch from the real workspace to here.
    pub fn relocate(&self, mut launch: Launch) -> Launch {
        let package = &self.package;
        let usual = package.workspace_root.join("target");
        // If a test runs Cargo, that must find our build and leave the user's alone.
        if self.tree.is_some()
            && package.target_directory == usual
            && package.build_directory == usual
        {
            launch
                .variables
                .retain(|(name, _)| name != "CARGO_BUILD_BUILD_DIR");
        } else {
            let build = self.build.display().to_string();
            launch
                .variables
                .push(("CARGO_TARGET_DIR".to_owned(), build));
        }
        let Some(tree) = &self.tree else {
            return launch;
        };
        launch.directory = tree.place(&launch.directory);
        for (_, value) in &mut launch.variables {
            let path = Path::new(value);
            let is_source = self.sources().any(|it| path.starts_with(it));
            if is_source && !path.starts_with(&package.target_directory) {
                *value = tree.place(path).display().to_string();
            }
        }
        launch
    }

    /// What starts tests whose temporary files go in `temporary`, if they are confined.
    pub fn sandbox(&self, temporary: &Path) -> io::Result<Option<Sandbox>> {
        let own = match &self.tree {
            Some(tree) => vec![tree.root()],
            None => self.sources().cloned().collect(),
        };
        let writable = own
            .iter()
            .map(PathBuf::as_path)
            .chain([&self.build, temporary]);
        self.is_confined
            .then(|| Sandbox::new(&Vec::from_iter(writable)))
            .transpose()
    }

    /// Whether a test has written to the copy since it was last restored.
    pub fn is_changed(&self) -> bool {
        self.tree.as_ref().is_some_and(Tree::is_changed)
    }

    /// Undoes whatever tests did to the copy. None may be running.
    pub fn restore(&self) -> Result<(), Error> {
        self.tree.as_ref().map_or(Ok(()), Tree::restore)
    }
}

fn copy(
    builder: &Builder,
    flavour: Flavour,
    is_confined: bool,
    notes_reads: bool,
) -> Result<Tree, Error> {
    let package = &builder.package;
    let folder = flavour.folder(package);
    // Cargo reads this from inside the copy, and so finds our build fresh.
    let settings = builder.settings(Some(flavour)).join("\n");
    write_atomically(&folder.join(".cargo/config.toml"), settings)?;
    let build = builder.target_directory();
    let mut outputs = vec![build.join("debug")];
    outputs.extend(builder.target().map(|it| build.join(it)));
    // Where `CARGO_TARGET_TMPDIR` lies, without and with `--target`.
    let mut scratch = vec![build.join("tmp")];
    scratch.extend(builder.target().map(|it| build.join(it).join("tmp")));
    let folders = Folders {
        workspace: &package.workspace_root,
        packages: &Vec::from_iter(builder.packages().map(Package::root)),
        notes_reads,
        builds: [&package.target_directory, &package.build_directory],
        outputs: &outputs,
        scratch: &scratch,
    };
    Tree::copy(folders, &folder.join("tree"), is_confined)
}
