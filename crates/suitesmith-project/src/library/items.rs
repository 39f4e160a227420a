//! The public items of a crate, as its documentation shows them.

use std::collections::{BTreeMap, BTreeSet};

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
}

impl Library {
    pub fn definition(&self, ty: &Ty) -> Option<&Definition> {
        self.definitions.get(ty.path()?)
    }

    pub fn is_local_trait(&self, bound: &Ty) -> bool {
        bound
            .path()
            .is_some_and(|path| self.traits.contains_key(path))
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Ty> {
        let methods = self.impls.iter().flat_map(|it| &it.functions);
        self.functions.iter().chain(methods).map(|it| &it.output)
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
        declared.map_or(&[], |it| &it.provided)
    }

    /// The impls of the trait that `bound` names.
    pub fn impls_of<'a>(&'a self, bound: &'a Ty) -> impl Iterator<Item = &'a Impl> {
        let of_it = |it: &&Impl| it.of.as_ref().is_some_and(|of| of.head == bound.head);
        self.impls.iter().filter(of_it)
    }
}

/// A struct or an enum.
#[derive(Debug)]
pub struct Definition {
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

#[derive(Debug)]
pub struct Trait {
    pub parameters: Vec<Name>,
    pub required: Vec<Function>,
    /// The methods that have a default body.
    pub provided: Vec<Function>,
}

#[derive(Debug)]
pub struct Impl {
    pub generics: Generics,
    /// The trait, unless the impl is inherent.
    pub of: Option<Ty>,
    pub subject: Ty,
    pub functions: Vec<Function>,
    pub types: Vec<(String, Ty)>,
    pub constants: Vec<Constant>,
    pub derived: bool,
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
    pub name: String,
    pub ty: Ty,
    pub is_static: bool,
}
