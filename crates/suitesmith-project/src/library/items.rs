//! The public items of a crate, as its documentation shows them.

use std::collections::{BTreeMap, BTreeSet};

use super::surroundings::Surroundings;
use super::visibility::Visibility;
use crate::syntax::{Bindings, Head, Name, Ty};

#[derive(Debug, Default)]
pub struct Library {
    pub name: String,
    pub definitions: BTreeMap<Name, Definition>,
    pub traits: BTreeMap<Name, Trait>,
    pub impls: Vec<Impl>,
    pub functions: Vec<Function>,
    /// Constants and immutable statics, by path.
    pub constants: Vec<Constant>,
    /// Public names for types from other crates.
    pub aliases: Vec<(Name, Ty)>,
    /// Macros, which are not called.
    pub macros: Vec<Name>,
    /// The visibility of each path that is not public.
    pub visibilities: BTreeMap<Name, Visibility>,
    /// The file of each module that has one of its own, if private items are known.
    pub module_files: BTreeMap<Name, String>,
    /// For the path of each item of a dependency, its crate and its name, as in `chrono::Utc`.
    pub known_as: BTreeMap<Name, String>,
    /// The locations of the functions that may reach files, processes or the network.
    pub doing_io: BTreeSet<(String, u32)>,
    /// Whether it spells out a comparison or a hash for any type, even a private one.
    pub compares_by_hand: bool,
    /// The names of the types that tell serde to skip a field.
    pub skipping: BTreeSet<String>,
    pub surroundings: Surroundings,
}

/// Whose an item is. Only the crate's own are under test.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Own,
    Dependency,
    /// The user's module of factories.
    Factories,
}

impl Library {
    pub fn definition(&self, ty: &Ty) -> Option<&Definition> {
        self.definitions.get(ty.path()?)
    }

    pub fn is_own(&self, ty: &Ty) -> bool {
        self.definition(ty)
            .is_some_and(|it| it.origin == Origin::Own)
    }

    /// A dependency's item by its crate and its name, whatever path a test reaches it by.
    pub fn known_as(&self, ty: &Ty) -> Option<&str> {
        self.known_as.get(ty.path()?).map(String::as_str)
    }

    /// Where a test can name the path.
    pub fn visibility(&self, path: &str) -> &Visibility {
        self.visibilities.get(path).unwrap_or(&Visibility::Public)
    }

    /// Whether all that implements the trait is known.
    pub fn is_local_trait(&self, bound: &Ty) -> bool {
        bound
            .path()
            .is_some_and(|path| self.traits.contains_key(path))
    }

    pub fn own_functions(&self) -> impl Iterator<Item = &Function> {
        let methods = self.impls.iter().flat_map(|it| &it.functions);
        let all = self.functions.iter().chain(methods);
        all.filter(|it| it.origin == Origin::Own)
    }

    /// The path of each of the crate's types, traits, functions and constants.
    pub fn own_paths(&self) -> impl Iterator<Item = &str> {
        let types = self
            .definitions
            .keys()
            .chain(self.traits.keys())
            .chain(self.aliases.iter().map(|it| &it.0));
        let values = self
            .functions
            .iter()
            .map(|it| &*it.name)
            .chain(self.constants.iter().map(|it| &*it.name));
        let paths = types.map(|it| &**it).chain(values);
        paths.filter(|it| it.split("::").next() == Some(&self.name))
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Ty> {
        self.own_functions().map(|it| &it.output)
    }

    /// The impls for a type of the traits that have this name.
    pub fn impls_for<'a>(
        &'a self,
        subject: &'a Ty,
        name: &'a str,
    ) -> impl Iterator<Item = &'a Impl> {
        let is_of_it = move |it: &&Impl| it.of.as_ref().is_some_and(|of| of.name() == name);
        let impls = self
            .impls
            .iter()
            .filter(|it| it.subject.head == subject.head);
        impls.filter(is_of_it)
    }

    /// Whether a test can make the subject of an impl, and use it, without I/O.
    pub fn is_fit_for_tests(&self, within: &Impl) -> bool {
        let subject = &within.subject;
        let Some(definition) = self.definition(subject).filter(|_| self.is_own(subject)) else {
            return subject.head != Head::Stub;
        };
        let is_pure = |it: &&Function| {
            it.location
                .as_ref()
                .is_none_or(|it| !self.doing_io.contains(it))
        };
        let is_it = |ty: &Ty| ty.any(&|head| *head == subject.head);
        let impls = self
            .impls
            .iter()
            .filter(|it| it.subject.head == subject.head);
        let mut own = impls.flat_map(|it| &it.functions).filter(is_pure);
        let can_be_made = definition.variants.iter().any(|it| it.complete)
            || self.constants.iter().any(|it| is_it(&it.ty))
            || self
                .own_functions()
                .filter(is_pure)
                .any(|it| is_it(&it.output))
            || own.any(|it| !it.has_receiver() && it.output.mentions("Self"));
        can_be_made && within.functions.iter().all(|it| is_pure(&it))
    }

    /// The types that functions return, and that have no public path.
    pub fn nameless_results(&self) -> BTreeSet<Head> {
        let heads = self.outputs().map(|it| it.head.clone());
        heads.filter(|it| matches!(it, Head::Private(_))).collect()
    }

    /// The methods to which the trait of an impl gives a body.
    pub fn provided(&self, within: &Impl) -> &[Function] {
        let declared = within
            .of
            .as_ref()
            .and_then(|of| self.traits.get(of.path()?));
        let own = declared.filter(|it| it.origin == Origin::Own);
        own.map_or(&[], |it| &it.provided)
    }

    /// The impls of the trait that `bound` names.
    pub fn impls_of<'a>(&'a self, bound: &'a Ty) -> impl Iterator<Item = &'a Impl> {
        let of_it = |it: &&Impl| it.of.as_ref().is_some_and(|of| of.head == bound.head);
        self.impls.iter().filter(of_it)
    }
}

/// A struct or an enum.
#[derive(Debug, Clone)]
pub struct Definition {
    pub origin: Origin,
    pub docs: Name,
    /// The strings in its documentation.
    pub examples: Vec<Name>,
    /// Lifetimes and parameters in order, each with its default.
    pub parameters: Vec<(Name, Option<Ty>)>,
    pub is_enum: bool,
    /// A struct has one.
    pub variants: Vec<Variant>,
}

impl Definition {
    /// Its variants, with the arguments of `ty` filled in.
    pub fn variants_of(&self, ty: &Ty) -> Vec<Variant> {
        let names = self.parameters.iter().map(|(name, _)| name.clone());
        let mut bindings: Bindings = names.zip(ty.args.iter().cloned()).collect();
        bindings.insert("Self".into(), ty.clone());
        let mut variants = self.variants.clone();
        for (_, field) in variants.iter_mut().flat_map(|it| &mut it.fields) {
            *field = field.substitute(&bindings);
        }
        variants
    }
}

#[derive(Debug, Clone)]
pub struct Variant {
    /// Empty for a struct.
    pub name: String,
    pub style: Style,
    /// The public fields. Those of a tuple are named by number.
    pub fields: Vec<(String, Ty)>,
    /// Whether another crate can write it out.
    pub complete: bool,
}

impl Variant {
    pub fn types(&self) -> Vec<Ty> {
        self.fields.iter().map(|(_, ty)| ty.clone()).collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Unit,
    Tuple,
    Braces,
}

#[derive(Debug, Clone)]
pub struct Trait {
    pub origin: Origin,
    pub parameters: Vec<Name>,
    pub supertraits: Vec<Ty>,
    /// Each associated type, with its bounds.
    pub types: Vec<(String, Vec<Ty>)>,
    /// Whether an impl needs more than types and methods: `unsafe`, or a constant.
    pub is_demanding: bool,
    pub required: Vec<Function>,
    /// The methods that have a default body.
    pub provided: Vec<Function>,
}

#[derive(Debug, Clone)]
pub struct Impl {
    pub origin: Origin,
    pub docs: Name,
    pub generics: Generics,
    /// The trait, unless the impl is inherent.
    pub of: Option<Ty>,
    pub subject: Ty,
    pub functions: Vec<Function>,
    pub types: Vec<(String, Ty)>,
    pub constants: Vec<Constant>,
    pub derived: bool,
}

impl Impl {
    /// One that the crate does not spell out, and through which its trait's methods are called.
    pub fn implied(of: &Ty, subject: &Ty, functions: Vec<Function>) -> Self {
        Self {
            origin: Origin::Own,
            docs: Name::default(),
            generics: Generics::default(),
            of: Some(of.clone()),
            subject: subject.clone(),
            functions,
            types: Vec::new(),
            constants: Vec::new(),
            derived: false,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Generics {
    pub parameters: Vec<Parameter>,
    /// Each subject with one bound, a trait or a lifetime.
    pub predicates: Vec<(Ty, Ty)>,
}

#[derive(Debug, Clone)]
pub struct Parameter {
    pub name: Name,
    /// The type of a const parameter.
    pub constant: Option<Ty>,
    /// Whether it stands for an `impl Trait` argument, and so has no place in a turbofish.
    pub anonymous: bool,
}

#[derive(Debug, Clone)]
pub struct Function {
    pub origin: Origin,
    pub visibility: Visibility,
    pub docs: Name,
    /// The strings in its documentation.
    pub examples: Vec<Name>,
    /// A free function's path, or a method's name.
    pub name: String,
    pub generics: Generics,
    pub inputs: Vec<(String, Ty)>,
    pub output: Ty,
    pub is_unsafe: bool,
    pub is_async: bool,
    pub deprecated: bool,
    /// What its documentation says about panics.
    pub panics: Option<String>,
    /// The file and first line, as rustc names them.
    pub location: Option<(String, u32)>,
}

impl Function {
    pub fn has_receiver(&self) -> bool {
        self.inputs.first().is_some_and(|(name, _)| name == "self")
    }
}

#[derive(Debug, Clone)]
pub struct Constant {
    pub visibility: Visibility,
    pub name: String,
    pub ty: Ty,
    pub is_static: bool,
}
