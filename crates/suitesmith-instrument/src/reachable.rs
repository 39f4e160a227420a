//! Which of a folder's files a crate compiles, outside its tests.

use std::collections::BTreeSet;

use crate::program::on_large_stack;
use crate::survey::Modules;
use crate::syntax::{self, Source};
use crate::{Error, Options, SourceFile};

/// The positions of the first file, which is a crate's root, and of those that it leads to.
pub fn reachable(files: &[SourceFile], options: &Options) -> Result<BTreeSet<usize>, Error> {
    on_large_stack(|| {
        let paths = Vec::from_iter(files.iter().map(|file| file.path.clone()));
        let mut modules = Modules::new(&paths);
        let mut reached = BTreeSet::new();
        let mut waiting = Vec::from_iter((!files.is_empty()).then_some(0));
        while let Some(file) = waiting.pop() {
            let source = Source::new(file, &files[file].text);
            if reached.insert(file)
                && let Ok(Some(tree)) = syntax::parse(&source, options.edition, &options.cfg)
            {
                modules.add(&source, &tree);
                waiting.extend(modules.children(file).iter().map(|(child, _)| *child));
            }
        }
        reached
    })
}
