//! What a crate's tests may use beside the crate itself.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::syntax::{Name, Ty};

#[derive(Debug, Default)]
pub struct Surroundings {
    /// The crates that a test can name, by their own names.
    pub dependencies: BTreeMap<String, Dependency>,
    /// Whether a test may have a scratch folder.
    pub has_scratch: bool,
    /// The names of files that stand in the crate's source.
    pub file_names: Vec<Name>,
    /// What the crate's command line may hold.
    pub words: Vec<Name>,
    /// Documents that the crate is likely to accept, and near misses.
    /// Each has the path of the type that it is for, if that is known.
    pub documents: Vec<(Option<Name>, Json)>,
    /// The same in each format that the crate may parse, and texts that match its patterns.
    pub texts: Vec<Name>,
}

#[derive(Debug, Clone)]
pub struct Dependency {
    /// What the package calls it.
    pub name: String,
    pub features: Vec<String>,
}

/// How much of tokio's runtime the package has.
#[derive(Debug, Clone, Copy)]
pub struct Tokio<'a> {
    pub name: &'a str,
    pub has_time: bool,
    pub can_pause: bool,
    pub has_macros: bool,
}

impl Surroundings {
    /// The path of an item of a dependency, if a test can name that.
    pub fn path(&self, dependency: &str, item: &str) -> Option<String> {
        let name = &self.dependencies.get(dependency)?.name;
        Some(format!("{name}::{item}"))
    }

    pub fn documents_of<'a>(&'a self, ty: &'a Ty) -> impl Iterator<Item = &'a Json> {
        let own = self
            .documents
            .iter()
            .filter(|(path, _)| path.as_deref() == ty.path());
        own.map(|(_, document)| document)
    }

    pub fn tokio(&self) -> Option<Tokio<'_>> {
        let Dependency { name, features } = self.dependencies.get("tokio")?;
        let has = |feature: &str| features.iter().any(|it| it == feature);
        has("rt").then(|| Tokio {
            name,
            has_time: has("time"),
            can_pause: has("test-util"),
            has_macros: has("macros") && name == "tokio",
        })
    }
}

impl Tokio<'_> {
    /// Builds a runtime on the calling thread. It has no driver for sockets.
    pub fn runtime(self) -> String {
        let time = if self.has_time { ".enable_time()" } else { "" };
        let pause = if self.can_pause {
            ".start_paused(true)"
        } else {
            ""
        };
        format!(
            "{}::runtime::Builder::new_current_thread(){time}{pause}.build().unwrap()",
            self.name
        )
    }
}
