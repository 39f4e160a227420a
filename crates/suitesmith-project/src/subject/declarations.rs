//! Gathers what the crate, its dependencies and the user's factories declare.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::factories::Factories;
use super::probed::Probed;
use super::samples;
use crate::cargo::{Extern, Recipe};
use crate::error::{Doing, Error};
use crate::library::{self, Crates, Dependency, Description, Library, Reach};
use crate::parallel;
use crate::syntax::last_segment;

/// Their traits stand in many signatures, but their types in none.
const NOT_DESCRIBED: &[&str] = &["serde", "serde_core"];
const COMPARISONS: &[&str] = &["eq", "partial_cmp", "cmp", "hash"];

impl Probed {
    pub fn library(&self, reach: Reach, factories: Option<&Factories>) -> Result<Library, Error> {
        let file = self.description_file(reach != Reach::Public)?;
        let own = parse(&file, reach)?;
        let dependencies = dependencies(&file)?;
        let mut crates = self.crates_around(&own, &dependencies)?;
        let mut library = library::read(&own, &crates);
        if reach == Reach::Public {
            self.add_nameless_impls(&mut library, &crates)?;
        }
        library
            .module_files
            .retain(|_, file| self.instrumented.sources.position(file).is_some());
        let locations = library.own_functions().filter_map(|it| it.location.clone());
        let does_io = |it: &(String, u32)| {
            self.function_at(it)
                .is_some_and(|it| self.instrumented.program.reaches_io(it))
        };
        library.doing_io = locations.filter(does_io).collect();
        let functions = &self.instrumented.program.table().functions;
        let mut names = functions.iter().map(|it| last_segment(&it.name));
        library.compares_by_hand = names.any(|it| COMPARISONS.contains(&it));

        let sources = &self.instrumented.sources.files;
        library.surroundings.dependencies = dependencies;
        if sources.iter().any(|it| it.text.contains("Deserialize")) {
            let whole = parse(&self.description_file(true)?, reach.with_private())?;
            library.surroundings.documents = library::by_types(&whole, &crates);
            let skipping = sources
                .iter()
                .flat_map(|it| library::skipping_types(&it.text));
            library.skipping = skipping.collect();
        }
        samples::add(&mut library.surroundings, sources);
        library.adopt(&crates);
        if let Some(factories) = factories {
            crates.add_own(own);
            library.adopt_factories(library::read(&factories.describe(self)?, &crates));
        }
        Ok(library)
    }

    /// rustdoc leaves out the impls of a type that has no public path.
    fn add_nameless_impls(&self, library: &mut Library, crates: &Crates) -> Result<(), Error> {
        let nameless = library.nameless_results();
        if !nameless.is_empty() {
            let whole = parse(&self.description_file(true)?, Reach::Public)?;
            let impls = library::read(&whole, crates).impls.into_iter();
            library
                .impls
                .extend(impls.filter(|it| nameless.contains(&it.subject.head)));
        }
        Ok(())
    }

    /// Describes each dependency that the crate's items name.
    fn crates_around(
        &self,
        own: &Description,
        dependencies: &BTreeMap<String, Dependency>,
    ) -> Result<Crates, Error> {
        let names = dependencies
            .iter()
            .map(|(own, it)| (own.clone(), it.name.clone()));
        let mut crates = Crates::new(names.collect());
        let mut used = library::used_crates(own);
        used.retain(|(name, _)| !NOT_DESCRIBED.contains(&&**name));
        let describe = |(): &mut (), (_, file): &(String, PathBuf)| {
            Ok::<_, Error>(Recipe::of(file).map(|it| it.describe()))
        };
        let described = parallel::map(self.builder.package.jobs(), &used, || Ok(()), describe)?;
        for ((name, _), json) in used.iter().zip(described) {
            let parse = |json: Vec<u8>| Description::parse(&json, crates.name(name), Reach::Public);
            match json.map(|it| it.and_then(parse)) {
                Some(Ok(other)) => crates.add(other, own),
                // The functions that need its types are then listed as not called.
                Some(Err(error)) => tracing::info!(name, %error, "cannot read a dependency"),
                None => {}
            }
        }
        Ok(crates)
    }

    fn description_file(&self, with_private: bool) -> Result<PathBuf, Error> {
        let key = [
            "description",
            &with_private.to_string(),
            &self.builder.spare.join(" "),
        ];
        let file = match self.memo.get(&key) {
            Some(file) => file,
            None => self
                .builder
                .describe(&self.memo.folder(&key), with_private)?,
        };
        self.memo.put(&key, &file)?;
        Ok(file)
    }
}

fn parse(file: &Path, reach: Reach) -> Result<Description, Error> {
    let name = (reach == Reach::Binary).then_some("crate");
    Description::parse(&fs::read(file).doing("read", file)?, name, reach)
}

fn dependencies(description: &Path) -> Result<BTreeMap<String, Dependency>, Error> {
    let entry = |Extern { name, recipe }: Extern| {
        let features = recipe.features();
        (
            recipe.crate_name().to_owned(),
            Dependency { name, features },
        )
    };
    Ok(Extern::all(description)?.into_iter().map(entry).collect())
}
