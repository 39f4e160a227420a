//! The settings of the user's that the shim takes the place of, and so must carry on.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Package;
use crate::error::Error;

#[derive(Debug, Clone)]
pub(super) struct Config {
    pub rustc: PathBuf,
    pub rustdoc: Option<PathBuf>,
    pub wrapper: Option<PathBuf>,
    /// The first of `build.target`.
    pub target: Option<String>,
    /// The name by which `[target]` tables know the platform that tests run on.
    pub triple: String,
    /// The program that runs tests, and its arguments.
    pub runner: Vec<OsString>,
    /// Cargo passes these on itself.
    pub rustflags: Vec<String>,
}

impl Config {
    pub fn of(package: &Package) -> Result<Self, Error> {
        Self::load(package).map_err(|error| {
            let cause = std::error::Error::source(&error).map(|it| format!(": {it}"));
            Error::Manifest(format!("{error}{}", cause.unwrap_or_default()))
        })
    }

    fn load(package: &Package) -> Result<Self, cargo_config2::Error> {
        let config = cargo_config2::Config::load_with_cwd(package.root())?;
        let no_flags: [&str; 0] = [];
        let target = config.build_target_for_cli(no_flags)?.into_iter().next();
        let platform = match target.as_deref() {
            Some("host-tuple") | None => config.host_triple()?,
            Some(target) => target,
        };
        let platform = cargo_config2::TargetTripleRef::from(platform);
        let runner = config.runner(&platform)?.into_iter();
        let runner = runner.flat_map(|it| [it.path.into()].into_iter().chain(it.args));
        Ok(Self {
            rustc: config.build.rustc.clone().unwrap_or_else(|| "rustc".into()),
            rustdoc: config.build.rustdoc.clone(),
            wrapper: config.build.rustc_wrapper.clone(),
            triple: platform.triple().to_owned(),
            runner: runner.collect(),
            rustflags: config.rustflags(&platform)?.unwrap_or_default().flags,
            target,
        })
    }

    /// The variable that sets the target runner, over any file of settings.
    pub fn runner_variable(&self) -> String {
        let triple = self.triple.to_uppercase().replace(['-', '.'], "_");
        format!("CARGO_TARGET_{triple}_RUNNER")
    }
}
