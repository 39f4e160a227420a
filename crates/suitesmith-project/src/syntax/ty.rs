//! Rust types and bounds as plain trees, so that one walk substitutes, unifies and erases them all.

use std::collections::BTreeMap;
use std::sync::Arc;

pub type Name = Arc<str>;

/// What generic parameters and lifetimes stand for.
pub type Bindings = BTreeMap<Name, Ty>;

pub const ELIDED: &str = "'_";
pub const STATIC: &str = "'static";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ty {
    pub head: Head,
    pub args: Vec<Ty>,
}

/// The root of a type. Each comment gives its `args`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Head {
    Primitive(Name),
    /// An integer that is drawn from a part of its range.
    Bounded(Name, i128, i128),
    /// A `&str` that is mostly drawn from these samples, and then varied.
    Sampled(Arc<[Name]>),
    /// A `&str` that is always one of these.
    OneOf(Arc<[Name]>),
    /// A type that a file of tests declares among its helpers.
    Helper(&'static str),
    /// A struct that a file of tests declares to stand in for traits: those traits.
    Stub,
    /// A type or trait by its public path: generic arguments, then any bindings.
    Named(Name),
    /// A type or trait that has no public path.
    Private(Name),
    /// Lifetime, referent.
    Reference {
        mutable: bool,
    },
    /// Element.
    Slice,
    /// Element, length.
    Array,
    Tuple,
    Parameter(Name),
    Lifetime(Name),
    Const(Name),
    /// An associated type: its subject, then its trait if known.
    Projection(Name),
    /// `Name = T` in a bound: the `T`.
    Binding(Name),
    /// Bounds.
    Dyn,
    /// Bounds of a returned `impl Trait`.
    Impl,
    /// Tuple of inputs, output.
    Closure {
        pointer: bool,
    },
    /// Something that no test can make, described for the user.
    Unsupported(&'static str),
}

impl Ty {
    pub fn new(head: Head, args: impl IntoIterator<Item = Ty>) -> Self {
        Self {
            head,
            args: args.into_iter().collect(),
        }
    }

    pub fn leaf(head: Head) -> Self {
        Self::new(head, [])
    }

    pub fn primitive(name: &str) -> Self {
        Self::leaf(Head::Primitive(name.into()))
    }

    pub fn named(path: &str, args: impl IntoIterator<Item = Ty>) -> Self {
        Self::new(Head::Named(path.into()), args)
    }

    /// Something of the standard library's, by its path below `std`.
    pub fn std(path: &str, args: impl IntoIterator<Item = Ty>) -> Self {
        Self::named(&format!("std::{path}"), args)
    }

    pub fn bounded(name: &str, min: i128, max: i128) -> Self {
        Self::leaf(Head::Bounded(name.into(), min, max))
    }

    pub fn sampled(samples: impl IntoIterator<Item = impl Into<Name>>) -> Self {
        Self::leaf(Head::Sampled(samples.into_iter().map(Into::into).collect()))
    }

    pub fn option(&self) -> Self {
        Self::std("option::Option", [self.clone()])
    }

    /// `name = self`, as an argument of a bound.
    pub fn bound_to(&self, name: &str) -> Self {
        Self::new(Head::Binding(name.into()), [self.clone()])
    }

    /// `_`.
    pub fn inferred() -> Self {
        Self::leaf(Head::Parameter("_".into()))
    }

    /// The same path with no arguments, which the compiler then infers.
    pub fn bare(&self) -> Self {
        Self::leaf(self.head.clone())
    }

    pub fn lifetime(name: &str) -> Self {
        Self::leaf(Head::Lifetime(name.into()))
    }

    pub fn unit() -> Self {
        Self::leaf(Head::Tuple)
    }

    pub fn tuple(parts: impl IntoIterator<Item = Ty>) -> Self {
        Self::new(Head::Tuple, parts)
    }

    pub fn string() -> Self {
        Self::named("std::string::String", [])
    }

    pub fn str_ref() -> Self {
        Self::primitive("str").shared()
    }

    pub fn vec(&self) -> Self {
        Self::named("std::vec::Vec", [self.clone()])
    }

    pub fn slice(&self) -> Self {
        Self::new(Head::Slice, [self.clone()])
    }

    pub fn shared(&self) -> Self {
        self.reference(false)
    }

    pub fn reference(&self, mutable: bool) -> Self {
        Self::new(
            Head::Reference { mutable },
            [Self::lifetime(ELIDED), self.clone()],
        )
    }

    pub fn is_unit(&self) -> bool {
        self.head == Head::Tuple && self.args.is_empty()
    }

    pub fn path(&self) -> Option<&str> {
        match &self.head {
            Head::Named(path) => Some(path),
            _ => None,
        }
    }

    /// The last part of the path of something from the standard library.
    pub fn std_name(&self) -> Option<&str> {
        self.path()?.strip_prefix("std::").map(last_segment)
    }

    /// The name of a primitive, or the last part of a path.
    pub fn name(&self) -> &str {
        match &self.head {
            Head::Named(path) | Head::Private(path) => last_segment(path),
            Head::Primitive(name) | Head::Bounded(name, ..) => name,
            Head::Helper(name) => name,
            _ => "",
        }
    }

    pub fn is_primitive(&self, name: &str) -> bool {
        matches!(&self.head, Head::Primitive(own) if **own == *name)
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self.head, Head::Primitive(_) | Head::Bounded(..)) && !self.is_primitive("str")
    }

    /// The least and the greatest value of an integer. Those of `u128` stop at `i128::MAX`.
    pub fn integer_range(&self) -> Option<(i128, i128)> {
        let (sign, width) = match &self.head {
            Head::Bounded(_, min, max) => return Some((*min, *max)),
            Head::Primitive(name) => name.split_at_checked(1)?,
            _ => return None,
        };
        let unused = 128 - width.parse().unwrap_or(usize::BITS);
        match sign {
            "u" => Some((0, (u128::MAX >> unused).min(i128::MAX as u128) as i128)),
            "i" => Some((i128::MIN >> unused, i128::MAX >> unused)),
            _ => None,
        }
    }

    pub fn is_unsized(&self) -> bool {
        matches!(self.head, Head::Slice | Head::Dyn)
            || self.is_primitive("str")
            || matches!(self.std_name(), Some("Path" | "OsStr" | "CStr"))
    }

    pub fn is_channel_end(&self) -> bool {
        let is_named_so = self.name().ends_with("Sender") || self.name().ends_with("Receiver");
        is_named_so && self.type_args().count() == 1
    }

    /// Whether it is the tuple that holds a channel's two ends.
    pub fn is_channel(&self) -> bool {
        self.head == Head::Tuple && self.args.iter().any(Self::is_channel_end)
    }

    /// The `T` of `impl Future<Output = T>`, or of such a trait object behind its pointers.
    pub fn future_output(&self) -> Option<&Ty> {
        let mut outermost = self.walk().into_iter().take(4);
        outermost
            .find(|it| it.std_name() == Some("Future"))?
            .binding("Output")
    }

    /// What a reference points at, and whether mutably.
    pub fn referent(&self) -> Option<(&Ty, bool)> {
        match (&self.head, &self.args[..]) {
            (Head::Reference { mutable }, [_, referent]) => Some((referent, *mutable)),
            _ => None,
        }
    }

    /// The type behind any number of references.
    pub fn peeled(&self) -> &Ty {
        self.referent()
            .map_or(self, |(referent, _)| referent.peeled())
    }

    /// The value of an `Option` or a `Result`, or else this type.
    pub fn success(&self) -> &Ty {
        match (self.std_name(), self.first_arg()) {
            (Some("Option" | "Result"), Some(value)) => value,
            _ => self,
        }
    }

    /// Whether it is an `Option` or a `Result`.
    pub fn is_fallible(&self) -> bool {
        matches!(self.std_name(), Some("Option" | "Result"))
    }

    /// The arguments that are types or constants.
    pub fn type_args(&self) -> impl Iterator<Item = &Ty> {
        self.args
            .iter()
            .filter(|arg| !matches!(arg.head, Head::Lifetime(_) | Head::Binding(_)))
    }

    pub fn first_arg(&self) -> Option<&Ty> {
        self.type_args().next()
    }

    /// The `T` of `name = T` in a bound.
    pub fn binding(&self, name: &str) -> Option<&Ty> {
        let is_it = |arg: &&Ty| matches!(&arg.head, Head::Binding(own) if **own == *name);
        self.args.iter().find(is_it)?.args.first()
    }

    /// This type and everything in it, outermost first.
    pub fn walk(&self) -> Vec<&Ty> {
        let mut all = vec![self];
        all.extend(self.args.iter().flat_map(Ty::walk));
        all
    }

    pub fn any(&self, test: &impl Fn(&Head) -> bool) -> bool {
        test(&self.head) || self.args.iter().any(|arg| arg.any(test))
    }

    pub fn depth(&self) -> usize {
        1 + self.args.iter().map(Ty::depth).max().unwrap_or(0)
    }

    pub fn is_generic(&self) -> bool {
        self.any(&|head| matches!(head, Head::Parameter(_)))
    }

    pub fn mentions(&self, parameter: &str) -> bool {
        self.any(&|head| matches!(head, Head::Parameter(name) if **name == *parameter))
    }

    /// Rebuilds the tree, taking what `replace` gives in place of a whole subtree.
    pub fn map(&self, replace: &mut impl FnMut(&Ty) -> Option<Ty>) -> Ty {
        replace(self).unwrap_or_else(|| Ty {
            head: self.head.clone(),
            args: self.args.iter().map(|arg| arg.map(replace)).collect(),
        })
    }

    pub fn substitute(&self, bindings: &Bindings) -> Ty {
        self.map(&mut |ty| match &ty.head {
            Head::Parameter(name) | Head::Lifetime(name) => bindings.get(name).cloned(),
            _ => None,
        })
    }

    /// The same type with every lifetime in it called `name`.
    pub fn with_lifetime(&self, name: &str) -> Ty {
        self.map(&mut |ty| matches!(ty.head, Head::Lifetime(_)).then(|| Ty::lifetime(name)))
    }

    pub fn erased(&self) -> Ty {
        self.with_lifetime(ELIDED)
    }

    /// Binds the parameters and lifetimes of this pattern so that it equals `actual`.
    pub fn unify(&self, actual: &Ty, bindings: &mut Bindings) -> bool {
        match (&self.head, &actual.head) {
            (Head::Lifetime(name), Head::Lifetime(_)) => {
                if ![ELIDED, STATIC].contains(&&**name) {
                    bindings
                        .entry(name.clone())
                        .or_insert_with(|| actual.clone());
                }
                true
            }
            (Head::Parameter(name), _) => {
                bindings
                    .entry(name.clone())
                    .or_insert_with(|| actual.clone())
                    .erased()
                    == actual.erased()
            }
            (own, other) => {
                own == other
                    && self.args.len() == actual.args.len()
                    && self
                        .args
                        .iter()
                        .zip(&actual.args)
                        .all(|(own, other)| own.unify(other, bindings))
            }
        }
    }
}

pub fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}
