//! Dependencies that the tests do not need.
//!
//! Cargo builds every dev-dependency for any test, and one that only benchmarks use can cost more
//! than all the mutants. The shim has rustc compile an empty file in place of such a crate.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use cargo_metadata::{DependencyKind, Metadata, NodeDep};

use super::Package;
use super::package::cargo;

/// What is compiled instead. Cargo builds the crate again when the variable changes.
pub(super) const STAND_IN: &str = r#"#![allow(warnings)]
const _: Option<&str> = option_env!("SUITESMITH_SPARE");
fn main() {}
"#;

/// The variable that [`STAND_IN`] reads.
pub(super) const SPARE_VARIABLE: &str = "SUITESMITH_SPARE";

impl Package {
    /// Each `NAME@VERSION` that is there only for dev-dependencies which `text` does not name.
    /// It gives none where it cannot tell.
    pub(crate) fn spare_dependencies(&self, text: &str) -> Vec<String> {
        let mut dependencies = self.metadata.dependencies.iter();
        if !dependencies.any(|it| it.kind == DependencyKind::Development) {
            return Vec::new();
        }
        let metadata = self.resolved(self.selection.feature_flags());
        metadata.map_or_else(Vec::new, |metadata| self.spare(&metadata, text))
    }

    fn spare(&self, metadata: &Metadata, text: &str) -> Vec<String> {
        let words = BTreeSet::from_iter(text.split(|it: char| !it.is_alphanumeric() && it != '_'));
        let nodes = metadata.resolve.iter().flat_map(|it| &it.nodes);
        let graph = BTreeMap::from_iter(nodes.map(|node| (&node.id, &node.deps)));
        let reached = |is_used: &dyn Fn(&NodeDep) -> bool| {
            let (mut reached, mut open) = (BTreeSet::new(), vec![&self.metadata.id]);
            while let Some(id) = open.pop() {
                if let (true, Some(edges)) = (reached.insert(id), graph.get(id)) {
                    let is_own = *id == self.metadata.id;
                    let edges = edges
                        .iter()
                        .filter(|it| !is_dev(it) || is_own && is_used(it));
                    open.extend(edges.map(|it| &it.pkg));
                }
            }
            let packages = metadata
                .packages
                .iter()
                .filter(|it| reached.contains(&it.id));
            BTreeSet::from_iter(packages.map(|it| format!("{}@{}", it.name, it.version)))
        };
        let needed = reached(&|edge| words.contains(edge.name.as_str()));
        Vec::from_iter(&reached(&|_| true) - &needed)
    }

    pub(super) fn resolved(&self, features: impl IntoIterator<Item = String>) -> Option<Metadata> {
        let mut command = cargo(&self.selection, "metadata");
        command
            .current_dir(self.root())
            .args(["--format-version=1", "--filter-platform=host-tuple"])
            .arg("--manifest-path")
            .arg(&self.metadata.manifest_path)
            .args(features);
        serde_json::from_slice(&command.output().ok()?.stdout).ok()
    }

    /// All of the package's Rust, but for benchmarks and examples that are not tests.
    pub(crate) fn text_of_tests(&self) -> Option<String> {
        let is_tested = |folder: &std::path::Path| {
            let mut targets = self.metadata.targets.iter();
            targets.any(|it| it.test && it.src_path.starts_with(folder))
        };
        let mut idle = Vec::from(["benches", "examples"].map(|it| self.root().join(it)));
        idle.retain(|folder| !is_tested(folder));
        let mut files = Vec::new();
        self.rust_files(self.root(), &mut files).ok()?;
        files.retain(|file| !idle.iter().any(|folder| file.starts_with(folder)));
        let texts = Vec::from_iter(files.iter().flat_map(fs::read_to_string));
        Some(texts.join("\n"))
    }
}

fn is_dev(edge: &NodeDep) -> bool {
    let mut kinds = edge.dep_kinds.iter();
    kinds.all(|it| it.kind == DependencyKind::Development)
}
