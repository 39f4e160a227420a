//! What a test sees of this machine, and what of that must not reach a suite.

use std::env;
use std::path::{Path, PathBuf};

use suitesmith_core::Constant;
use suitesmith_core::sequence::Value;
use tempfile::TempDir;

use crate::cargo::Package;
use crate::error::{Doing, Error};
use crate::process::Confinement;
use crate::run::{End, Run, Step};
use crate::sources::Sources;

/// A shorter text is in too many others.
const LEAST_TELLING: usize = 4;
/// How the name of a scratch folder starts.
const SCRATCH: &str = "suitesmith-";

#[derive(Debug)]
pub(crate) struct Machine {
    pub confinement: Confinement,
    pub workspace: PathBuf,
    /// Texts that are this machine's own.
    secrets: Vec<String>,
    /// The only folder beneath which a test may write.
    folder: TempDir,
}

impl Machine {
    pub fn new(package: &Package, sources: &Sources) -> Result<Self, Error> {
        let folder = env::temp_dir()
            .canonicalize()
            .and_then(tempfile::tempdir_in);
        let folder = folder.doing("write in", env::temp_dir())?;
        let paths = [
            folder.path(),
            &package.workspace_root,
            &package.target_directory,
        ];
        let mut secrets = Vec::from(paths.map(|it| it.display().to_string()));
        secrets.extend(sources.variables_read_by("env").iter().flat_map(env::var));
        secrets.push(SCRATCH.to_owned());
        secrets.retain(|it| it.len() >= LEAST_TELLING);
        Ok(Self {
            confinement: Confinement::new(folder.path()),
            workspace: package.workspace_root.clone(),
            secrets,
            folder,
        })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Takes out of a run all that could be asserted or seeded, and that tells of this machine.
    pub fn redact(&self, run: &mut Run) {
        for step in &mut run.steps {
            if let Step::Done { value, .. } = step
                && value.any(&|it| self.is_secret(it))
            {
                *value = self.redacted(value);
            }
        }
        let tells = |it: &Constant| match it {
            Constant::Text(text) => self.find(text).is_some(),
            Constant::Bytes(bytes) => self.find(&String::from_utf8_lossy(bytes)).is_some(),
            _ => false,
        };
        run.trace
            .operands
            .retain(|(left, right)| !tells(left) && !tells(right));
        if let End::Panicked { message, .. } = &mut run.end {
            message.truncate(self.find(message).unwrap_or(message.len()));
        }
    }

    fn find(&self, text: &str) -> Option<usize> {
        self.secrets.iter().filter_map(|it| text.find(it)).min()
    }

    fn is_secret(&self, value: &Value) -> bool {
        let byte = |item: &Value| match item {
            Value::Integer(number) => u8::try_from(*number).ok().map(char::from),
            _ => None,
        };
        match value {
            Value::Text(text) => self.find(text).is_some(),
            Value::Sequence(items) => self
                .find(&String::from_iter(items.iter().map_while(byte)))
                .is_some(),
            _ => false,
        }
    }

    fn redacted(&self, value: &Value) -> Value {
        let parts = || value.parts().iter().map(|it| self.redacted(it)).collect();
        match value {
            _ if self.is_secret(value) => Value::Opaque,
            Value::Sequence(_) => Value::Sequence(parts()),
            Value::Variant(position, _) => Value::Variant(*position, parts()),
            _ => value.clone(),
        }
    }
}
