//! Takes into a library what its tests need of other crates: the types in its signatures, and the
//! few functions by which users make them.

use std::collections::BTreeSet;

use super::description::Crates;
use super::items::{Function, Impl, Library, Origin};
use super::rustdoc::read;
use super::visibility::Visibility;
use crate::syntax::{Head, Name, Ty, last_segment};

/// How many steps from a signature a type may be, as the argument of a constructor is one.
const MAX_STEPS: usize = 3;
const MAX_INPUTS: usize = 4;
const MAKING_TRAITS: &[&str] = &["Default", "From", "FromStr", "TryFrom"];
/// Methods that put something into a value.
const FILLERS: &[&str] = &["append", "insert", "push"];
/// Words in the names of functions whose result depends on the moment, or on luck.
const UNSTEADY: &[&str] = &[
    "current",
    "entropy",
    "env",
    "now",
    "os",
    "random",
    "raw",
    "thread",
    "today",
    "unchecked",
    "v4",
];

impl Library {
    pub fn adopt(&mut self, crates: &Crates) {
        let others = Vec::from_iter(crates.described.iter().map(|it| read(it, crates)));
        for other in &crates.described {
            for (path, _) in other.paths.items.values() {
                let name = format!("{}::{}", other.crate_name, last_segment(path));
                self.known_as.insert(path.as_str().into(), name);
            }
        }
        let mut seen = BTreeSet::new();
        for _ in 0..MAX_STEPS {
            for path in self.named_paths() {
                if self.known_as.contains_key(&path) && seen.insert(path.clone()) {
                    others
                        .iter()
                        .for_each(|other| self.adopt_item(other, &path));
                }
            }
        }
    }

    /// Takes all the functions of the user's module of factories, and its types.
    pub fn adopt_factories(&mut self, factories: Library) {
        let paths = factories.functions.iter().map(|it| Name::from(&*it.name));
        let paths = paths.chain(factories.definitions.keys().cloned());
        self.visibilities
            .extend(paths.map(|it| (it, Visibility::Outside)));
        for (path, mut definition) in factories.definitions {
            definition.origin = Origin::Factories;
            self.definitions.insert(path, definition);
        }
        for within in &factories.impls {
            self.impls
                .push(adopted(within, Origin::Factories, |_| within.of.is_none()));
        }
        let functions = factories.functions.iter();
        self.functions
            .extend(functions.map(|it| of(Origin::Factories, it)));
    }

    /// Each type that a signature or a field names, and each trait that bounds one.
    fn named_paths(&self) -> BTreeSet<Name> {
        let methods = self.impls.iter().flat_map(|it| &it.functions);
        let declared = self.traits.values().flat_map(|it| &it.required);
        let mut types: Vec<&Ty> = Vec::new();
        for function in self.functions.iter().chain(methods).chain(declared) {
            types.extend(function.inputs.iter().map(|(_, ty)| ty));
            types.push(&function.output);
            if function.origin != Origin::Dependency {
                types.extend(function.generics.predicates.iter().map(|(_, bound)| bound));
            }
        }
        for within in self.impls.iter().filter(|it| it.origin == Origin::Own) {
            types.push(&within.subject);
            types.extend(within.types.iter().map(|(_, ty)| ty));
            types.extend(within.generics.predicates.iter().map(|(_, bound)| bound));
        }
        for (path, declared) in &self.traits {
            types.extend(&declared.supertraits);
            let impls = self.impls.iter().filter(|it| is_of(it, path));
            types.extend(impls.map(|it| &it.subject).take(4));
        }
        let variants = self.definitions.values().flat_map(|it| &it.variants);
        types.extend(variants.flat_map(|it| &it.fields).map(|(_, ty)| ty));
        let parts = types.into_iter().flat_map(Ty::walk);
        parts.filter_map(|it| it.path().map(Name::from)).collect()
    }

    fn adopt_item(&mut self, other: &Library, path: &Name) {
        let is_known = |it: &Impl, library: &Library| {
            let of = it.of.as_ref().and_then(Ty::path);
            of.is_some_and(|it| library.traits.contains_key(it))
        };
        if let Some(declared) = other.traits.get(path) {
            let impls = other.impls.iter().filter(|it| is_of(it, path));
            let fresh = impls.filter(|it| self.definition(&it.subject).is_none());
            let fresh = Vec::from_iter(fresh.map(|it| adopted(it, Origin::Dependency, |_| false)));
            self.impls.extend(fresh);
            let mut declared = declared.clone();
            declared.origin = Origin::Dependency;
            self.traits.insert(path.clone(), declared);
        } else if let Some(definition) = other.definitions.get(path) {
            let mut definition = definition.clone();
            definition.origin = Origin::Dependency;
            self.definitions.insert(path.clone(), definition);
            for within in other
                .impls
                .iter()
                .filter(|it| it.subject.path() == Some(path))
            {
                if !is_known(within, self) {
                    let is_kept = |it: &Function| is_useful(within, it, path);
                    self.impls
                        .push(adopted(within, Origin::Dependency, is_kept));
                }
            }
            for function in other.functions.iter().filter(|it| makes(it, path)) {
                if self.functions.iter().all(|it| it.name != function.name) {
                    self.functions.push(of(Origin::Dependency, function));
                }
            }
        }
    }
}

fn is_of(within: &Impl, path: &str) -> bool {
    within.of.as_ref().and_then(Ty::path) == Some(path)
}

fn of(origin: Origin, function: &Function) -> Function {
    Function {
        origin,
        location: None,
        ..function.clone()
    }
}

fn adopted(within: &Impl, origin: Origin, is_kept: impl Fn(&Function) -> bool) -> Impl {
    let functions = within.functions.iter().filter(|it| is_kept(it));
    Impl {
        origin,
        functions: functions.map(|it| of(origin, it)).collect(),
        ..within.clone()
    }
}

fn is_useful(within: &Impl, function: &Function, path: &str) -> bool {
    let is_filler =
        FILLERS.contains(&&*function.name) && function.has_receiver() && !function.is_async;
    match &within.of {
        Some(of) => MAKING_TRAITS.contains(&of.name()) && makes(function, path),
        None => is_filler || makes(function, path),
    }
}

/// Whether it gives a value of the type, or a pair with one, at once and from its arguments alone.
fn makes(function: &Function, path: &str) -> bool {
    let is_it = |ty: &Ty| ty.path() == Some(path) || ty.head == Head::Parameter("Self".into());
    let made = function.output.success();
    let does_io = function
        .output
        .walk()
        .iter()
        .any(|it| it.path() == Some("std::io::Error"));
    let mut words = last_segment(&function.name).split('_');
    (is_it(made) || made.head == Head::Tuple && made.args.iter().any(is_it))
        && !(function.has_receiver()
            || function.is_async
            || function.is_unsafe
            || function.deprecated)
        && function.inputs.len() <= MAX_INPUTS
        && !does_io
        && !words.any(|it| UNSTEADY.contains(&it))
}
