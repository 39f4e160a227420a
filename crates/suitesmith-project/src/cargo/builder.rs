//! Running Cargo on a package, with the shim in place.

use std::collections::BTreeSet;
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

use super::config::Config;
use super::folder::BuildFolder;
use super::launch::is_set_for_each_crate;
use super::orders::{GUEST_VARIABLE, Key, ORDERS_VARIABLE, Orders, RUNNER, swap_variable};
use super::package::cargo;
use super::spare::SPARE_VARIABLE;
use super::tools::{self, Shim};
use super::{Flavour, Launch, Output, Overlay, Package, Survey, Swap};
use crate::error::{Doing, Error};
use crate::files::digest;
use crate::process::output_within;

/// Tests need to unwind, and the rest would only cost time.
const PROFILE: [&str; 4] = [
    "profile.dev.panic='unwind'",
    "profile.dev.debug=false",
    "profile.dev.incremental=false",
    "profile.dev.lto=false",
];

#[derive(Debug, Clone)]
pub(crate) struct Builder {
    pub package: Package,
    /// The other members that are built with it, with their features unified.
    pub companions: Vec<Package>,
    /// Whether the code is swapped also where the compiler or a build script runs it.
    pub swaps_tools: bool,
    /// How long a build may take, if the compiler runs code that may not end.
    pub patience: Option<Duration>,
    /// The binary that guests use in place of the library.
    pub binary: Option<String>,
    /// The dependencies that are not to be compiled.
    pub spare: Vec<String>,
    /// Whether examples are compiled along with the library and the binaries.
    pub builds_examples: bool,
    /// More settings, as lines of TOML.
    overrides: Vec<String>,
    config: Config,
    shim: Shim,
    folder: Arc<BuildFolder>,
    /// Holds the orders of each build, which a test that runs Cargo needs again.
    temporary: Arc<TempDir>,
}

impl Builder {
    /// For tests that run where Cargo has built them.
    pub fn leasing(package: &Package) -> Result<Self, Error> {
        Self::new(package, BuildFolder::leased(package)?)
    }

    /// For [guests](super::Guest) alone, which use only the dev-dependencies that `text` names.
    pub fn for_guests(package: &Package, text: &str) -> Result<Self, Error> {
        Ok(Self {
            spare: package.spare_dependencies(text),
            // A search spends much of its time in dependencies. The package stays as its tests have it.
            overrides: vec![
                "profile.test.opt-level=1".to_owned(),
                format!("profile.test.package.\"{}\".opt-level=0", package.name()),
            ],
            ..Self::new(package, BuildFolder::shared(package)?)?
        })
    }

    fn new(package: &Package, folder: BuildFolder) -> Result<Self, Error> {
        let config = Config::of(package)?;
        let temporary = tempfile::tempdir().doing("write in", env::temp_dir())?;
        Ok(Self {
            package: package.clone(),
            companions: Vec::new(),
            swaps_tools: false,
            patience: None,
            binary: None,
            spare: Vec::new(),
            builds_examples: false,
            overrides: Vec::new(),
            shim: Shim::compile(package, &config.rustc)?,
            config,
            folder: Arc::new(folder),
            temporary: Arc::new(temporary),
        })
    }

    /// The package, and then its companions.
    pub fn packages(&self) -> impl Iterator<Item = &Package> + Clone {
        std::iter::once(&self.package).chain(&self.companions)
    }

    /// The flags that Cargo gives rustc for every crate.
    pub fn rustflags(&self) -> &[String] {
        &self.config.rustflags
    }

    /// The same, with these features and no others.
    pub fn with_only(&self, features: &[String]) -> Self {
        let mut lean = self.clone();
        lean.package.selection.no_default_features = true;
        lean.package.selection.all_features = false;
        lean.package.selection.features = features.to_vec();
        lean
    }

    /// The same, but the package has no more checks than in a release build.
    pub fn without_debug_assertions(&self) -> Self {
        let name = self.package.name();
        let off = |check: &str| format!("profile.test.package.\"{name}\".{check}=false");
        Self {
            overrides: [
                &self.overrides[..],
                &[off("debug-assertions"), off("overflow-checks")],
            ]
            .concat(),
            ..self.clone()
        }
    }

    /// Keeps other runs from building in the same folder until the file is dropped. Hold it for
    /// any build, and until what was built has been used or copied.
    pub fn lock(&self) -> Result<File, Error> {
        self.folder.lock()
    }

    /// Cargo's target directory for our builds.
    pub fn target_directory(&self) -> &Path {
        &self.folder.target
    }

    /// The `--target` of our builds, if the user has set one.
    pub fn target(&self) -> Option<&str> {
        self.config.target.as_deref()
    }

    /// Prepares to compile the package from the overlay. If there are `homes`, the code of each
    /// package takes one for its folder.
    pub fn swap(
        &self,
        survey: &Survey,
        flavour: Flavour,
        overlay: Overlay,
        homes: Vec<PathBuf>,
    ) -> Result<Swap, Error> {
        let runtime = tools::runtime(&self.package, survey, flavour.is_searched())?;
        Ok(Swap::new(flavour, overlay, runtime, homes))
    }

    /// What we tell Cargo beside the user's settings, as lines of TOML.
    pub fn settings(&self, flavour: Option<Flavour>) -> Vec<String> {
        let profiles = self.packages().filter_map(|it| Some(flavour?.profile(it)));
        let own = profiles.flatten();
        PROFILE
            .map(str::to_owned)
            .into_iter()
            .chain(own)
            .chain(self.overrides.clone())
            .collect()
    }

    /// Builds the tests that `targets` choose, and learns how they are run.
    pub fn tests(&self, swap: Option<&Swap>, targets: &[String]) -> Result<Output, Error> {
        self.run("test", targets, swap, Orders::default())
    }

    /// Builds each doctest to an executable in `folder`, and learns how they are run.
    pub fn doctests(&self, swap: &Swap, folder: &Path) -> Result<Output, Error> {
        let mut orders = Orders::default();
        orders.add(Key::Doctests, folder.display());
        let threads = format!("--test-threads={}", self.package.jobs());
        let arguments = [
            "--doc",
            "--no-fail-fast",
            "--",
            "--format=pretty",
            "--color=never",
            &threads,
        ];
        self.run("test", &arguments, Some(swap), orders)
    }

    pub(super) fn run(
        &self,
        subcommand: &str,
        arguments: &[impl AsRef<str>],
        swap: Option<&Swap>,
        mut orders: Orders,
    ) -> Result<Output, Error> {
        let temporary = self.temporary.path();
        let launches = tempfile::tempdir_in(temporary).doing("write in", temporary)?;
        orders.add(Key::Launches, launches.path().display());
        self.complete(&mut orders, swap);
        let orders_file = launches.path().with_extension("orders");
        fs::write(&orders_file, orders.encode()).doing("write", &orders_file)?;

        let mut command = self.command(subcommand, swap.map(|it| it.flavour));
        command.args(arguments.iter().map(AsRef::as_ref));
        command.env(ORDERS_VARIABLE, orders_file);
        for name in self.packages().map(Package::name) {
            command.envs(swap.map(|it| (swap_variable(name), it.digest_of(name))));
        }
        command.envs(orders.get(Key::Guest).map(|it| (GUEST_VARIABLE, it)));
        tracing::debug!(arguments = ?Vec::from_iter(command.get_args()), "running Cargo");
        let raw = match self.patience {
            Some(limit) => output_within(command, limit),
            None => command.output().map(Some),
        };
        let Some(raw) = raw.doing("run", "cargo")? else {
            return Ok(Output::endless());
        };
        let mut output = Output::parse(&Vec::from_iter(self.packages()), &raw);
        output.launches = Launch::read_all(launches.path(), &self.config)?;
        Ok(output)
    }

    /// Adds the orders that every build has.
    fn complete(&self, orders: &mut Orders, swap: Option<&Swap>) {
        let (config, package) = (&self.config, &self.package);
        orders.add_all(Key::Wrapper, config.wrapper.iter().map(|it| it.display()));
        orders.add_all(Key::Rustdoc, config.rustdoc.iter().map(|it| it.display()));
        orders.add_all(Key::Target, &config.target);
        orders.add_all(Key::Member, package.members.iter().map(|it| it.display()));
        orders.add_all(Key::Package, self.packages().map(|it| it.root().display()));
        orders.add_all(Key::SwapsTools, self.swaps_tools.then_some(""));
        orders.add_all(Key::Spare, &self.spare);
        orders.add(Key::StandIn, self.shim.stand_in().display());
        if let Some(swap) = swap {
            swap.add_to(orders);
        }
    }

    pub(super) fn feature_flags(&self) -> BTreeSet<String> {
        self.packages()
            .flat_map(|it| it.selection.feature_flags())
            .collect()
    }

    fn command(&self, subcommand: &str, flavour: Option<Flavour>) -> Command {
        let package = &self.package;
        let selection = &package.selection;
        let mut command = cargo(selection, subcommand);
        command.current_dir(package.root());
        command.args(["--quiet", "--message-format=json", "--profile=test"]);
        command
            .arg("--manifest-path")
            .arg(&package.metadata.manifest_path);
        command.args(
            self.packages()
                .flat_map(|it| ["--package", &it.metadata.id.repr]),
        );
        command.arg("--target-dir").arg(&self.folder.target);
        command.args(self.config.target.iter().flat_map(|it| ["--target", it]));
        command.args(self.feature_flags());
        command.args(selection.jobs.map(|jobs| format!("--jobs={}", jobs.max(1))));
        command.args(
            self.settings(flavour)
                .iter()
                .map(|it| format!("--config={it}")),
        );

        for (name, _) in env::vars_os() {
            if is_set_for_each_crate(&name.to_string_lossy()) {
                command.env_remove(name);
            }
        }
        command.env("CARGO_BUILD_BUILD_DIR", &self.folder.build);
        command.env("RUSTC_WRAPPER", self.shim.rustc());
        command.env("RUSTDOC", self.shim.rustdoc());
        command.env(SPARE_VARIABLE, digest(&self.spare));
        // Cargo splits a runner at spaces, so it gets a bare name.
        command.env(self.config.runner_variable(), RUNNER);
        let mut path = self.shim.0.clone().into_os_string();
        path.push(":");
        path.push(env::var_os("PATH").unwrap_or_default());
        command.env("PATH", path);
        command
    }
}
