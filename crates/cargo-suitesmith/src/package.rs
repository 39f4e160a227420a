//! Cargo's own flags for choosing and building a package.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Context;
use suitesmith::project::{Error, Package, PackageSelection};
use suitesmith::{diff, generate};

use crate::Status;
use crate::shell::Shell;

#[derive(clap::Args)]
#[command(next_help_heading = "Package")]
pub struct PackageArguments {
    /// Path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// The package to work on
    #[arg(short, long, value_name = "SPEC")]
    package: Option<String>,
    /// Work on every member of the workspace
    #[arg(long, conflicts_with = "package")]
    workspace: bool,
    /// Features to activate, separated by commas or spaces
    #[arg(short = 'F', long)]
    features: Vec<String>,
    /// Activate all features
    #[arg(long)]
    all_features: bool,
    /// Do not activate the `default` feature
    #[arg(long)]
    no_default_features: bool,
    /// Build without the network
    #[arg(long)]
    offline: bool,
    /// Require that Cargo.lock stays as it is
    #[arg(long)]
    locked: bool,
    /// How many things to do at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl PackageArguments {
    pub fn selection(&self) -> PackageSelection {
        let mut selection = PackageSelection::default();
        selection.manifest_path.clone_from(&self.manifest_path);
        selection.package.clone_from(&self.package);
        selection.features.clone_from(&self.features);
        selection.all_features = self.all_features;
        selection.no_default_features = self.no_default_features;
        selection.offline = self.offline;
        selection.locked = self.locked;
        selection.jobs = self.jobs.map(NonZeroUsize::get);
        selection
    }

    pub fn is_workspace(&self) -> bool {
        self.workspace
    }

    pub fn chosen(&self) -> Result<Vec<Package>, Error> {
        match self.workspace {
            true => Package::workspace(&self.selection()),
            false => Package::chosen(&self.selection()),
        }
    }

    /// Does `job` on each package chosen, and gives the worst status.
    ///
    /// Among several, a member that the job does not apply to is passed over, and one that fails
    /// does not stop the others.
    pub fn each(
        &self,
        shell: &Shell,
        mut job: impl FnMut(&Package) -> anyhow::Result<Status>,
    ) -> anyhow::Result<Status> {
        let packages = self.chosen()?;
        if let ([only], false) = (&packages[..], self.workspace) {
            return job(only);
        }
        let mut worst = None;
        shell.gather_documents();
        for package in packages {
            if shell.cancellation().is_cancelled() {
                break;
            }
            match job(&package) {
                Ok(status) => worst = worst.max(Some(status)),
                Err(error) => worst = worst.max(pass_over(&package, error, shell)),
            }
        }
        shell.print_gathered(String::new)?;
        worst.context("no package was worked on")
    }
}

/// Says why one of several packages has no result. Gives a status unless the job does not apply to it.
pub fn pass_over(package: &Package, error: anyhow::Error, shell: &Shell) -> Option<Status> {
    if error.chain().any(does_not_apply) {
        shell.status("Skipping", error.root_cause());
        return None;
    }
    shell.error(&error.context(format!("in `{}`", package.name())));
    Some(Status::CannotRun)
}

fn does_not_apply(error: &(dyn std::error::Error + 'static)) -> bool {
    let wrapped = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(generate::Error::Project(error)), _) | (_, Some(diff::Error::Project(error))) => {
            Some(error)
        }
        _ => None,
    };
    matches!(
        wrapped.or(error.downcast_ref()),
        Some(Error::NoLibrary(_) | Error::ProcMacro(_))
    )
}
