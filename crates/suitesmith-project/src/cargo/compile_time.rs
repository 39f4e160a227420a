//! Whether the compiler, or a build script, runs a package's code.

use std::collections::{BTreeMap, BTreeSet};

use cargo_metadata::{DependencyKind, PackageId, Target};

use super::{Builder, Package};

impl Builder {
    /// Whether a procedural macro or a build script that the tests of `judges` need is linked to
    /// `package`. If Cargo cannot tell, it may be.
    pub fn is_in_a_tool(&self, package: &Package, judges: &[&Package]) -> bool {
        if package.members().len() == 1 {
            return false;
        }
        let Some(metadata) = self.package.resolved(self.feature_flags()) else {
            return true;
        };
        let nodes = metadata.resolve.iter().flat_map(|it| &it.nodes);
        let graph = BTreeMap::from_iter(nodes.map(|node| (&node.id, &node.deps)));
        let is_judge = |id: &PackageId| judges.iter().any(|it| it.metadata.id == *id);
        let is_macro = |id: &PackageId| metadata[id].targets.iter().any(Target::is_proc_macro);

        // Each package, and whether it is reached through a tool.
        let mut open = Vec::from_iter(judges.iter().map(|it| (&it.metadata.id, false)));
        let mut reached = BTreeSet::new();
        while let Some((id, is_in_tool)) = open.pop() {
            let Some(edges) = graph.get(id).filter(|_| reached.insert((id, is_in_tool))) else {
                continue;
            };
            for edge in *edges {
                for kind in edge.dep_kinds.iter().map(|it| it.kind) {
                    if kind != DependencyKind::Development || is_judge(id) && !is_in_tool {
                        let is_tool = kind == DependencyKind::Build || is_macro(&edge.pkg);
                        open.push((&edge.pkg, is_in_tool || is_tool));
                    }
                }
            }
        }
        reached.contains(&(&package.metadata.id, true))
    }
}
