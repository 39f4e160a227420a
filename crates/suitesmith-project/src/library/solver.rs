//! A rough trait solver, to choose good instantiations. The compiler has the last word on each.

use super::items::{Impl, Library};
use crate::syntax::{Bindings, Head, Ty};

const MAX_DEPTH: u32 = 6;
/// The standard traits that every stub has.
pub(super) const STUB_TRAITS: &[&str] = &[
    "Any",
    "Clone",
    "Debug",
    "Default",
    "RefUnwindSafe",
    "Send",
    "Sized",
    "Sync",
    "Unpin",
    "UnwindSafe",
];

/// Ordered so that the minimum is "and" and the maximum is "or".
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

#[derive(Clone, Copy)]
pub struct Solver<'a> {
    pub library: &'a Library,
    depth: u32,
}

impl<'a> Solver<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library, depth: 0 }
    }

    /// Whether `ty` has a trait of the standard library, given by its path below `std`.
    pub fn has(self, ty: &Ty, std_trait: &str) -> Answer {
        self.holds(ty, &Ty::std(std_trait, []))
    }

    pub fn is_copy(self, ty: &Ty) -> bool {
        self.has(ty, "marker::Copy") == Answer::Yes
    }

    pub fn all_hold(self, predicates: &[(Ty, Ty)], bindings: &Bindings) -> Answer {
        let answers = predicates.iter().map(|(subject, bound)| {
            let [subject, bound] =
                [subject, bound].map(|ty| self.normalise(&ty.substitute(bindings)));
            match subject.is_generic() || bound.is_generic() {
                true => Answer::Maybe,
                false => self.holds(&subject, &bound),
            }
        });
        answers.min().unwrap_or(Answer::Yes)
    }

    pub fn holds(self, ty: &Ty, bound: &Ty) -> Answer {
        if matches!(bound.head, Head::Lifetime(_)) {
            return Answer::Yes;
        }
        let Some(inner) = self.deeper() else {
            return Answer::No;
        };
        if matches!(ty.head, Head::Projection(_)) || matches!(bound.head, Head::Private(_)) {
            return Answer::Maybe;
        }
        let own = inner
            .matching_impls(ty, bound)
            .map(|(_, _, answer)| answer)
            .max();
        let answer = match own {
            _ if ty.head == Head::Stub => stub_has(ty, bound).into(),
            Some(Answer::Yes) => Answer::Yes,
            _ if self.library.is_local_trait(bound) => own.unwrap_or(Answer::No),
            _ => own.unwrap_or(Answer::No).max(inner.holds_in_std(ty, bound)),
        };
        let bindings = bound.args.iter().filter_map(|arg| {
            let Head::Binding(name) = &arg.head else {
                return None;
            };
            let actual = inner.project(ty, Some(bound), name);
            Some(actual.map_or(Answer::Maybe, |it| {
                (it.erased() == arg.args[0].erased()).into()
            }))
        });
        bindings.fold(answer, Answer::min)
    }

    /// Replaces each associated type by what it is, where that is known.
    pub fn normalise(self, ty: &Ty) -> Ty {
        ty.map(&mut |ty| {
            let Head::Projection(name) = &ty.head else {
                return None;
            };
            let inner = self.deeper()?;
            let subject = inner.normalise(ty.args.first()?);
            if subject.is_generic() {
                return None;
            }
            Some(inner.normalise(&inner.project(&subject, ty.args.get(1), name)?))
        })
    }

    /// What an iterator yields.
    pub fn item(self, ty: &Ty) -> Option<Ty> {
        let iterator = Ty::named("std::iter::Iterator", []);
        let item = self.project(ty, Some(&iterator), "Item")?;
        (self.holds(ty, &iterator) != Answer::No).then(|| self.normalise(&item))
    }

    fn deeper(self) -> Option<Self> {
        (self.depth < MAX_DEPTH).then_some(Self {
            depth: self.depth + 1,
            ..self
        })
    }

    fn matching_impls(
        self,
        ty: &'a Ty,
        bound: &'a Ty,
    ) -> impl Iterator<Item = (&'a Impl, Bindings, Answer)> {
        self.library.impls_of(bound).filter_map(move |candidate| {
            let mut bindings = Bindings::from([("Self".into(), ty.clone())]);
            let of = candidate.of.as_ref()?;
            // A missing argument is the usual default, `Self`.
            let mut pairs = (0..of.type_args().count().max(bound.type_args().count())).map(|n| {
                (
                    of.type_args().nth(n).unwrap_or(&candidate.subject),
                    bound.type_args().nth(n).unwrap_or(ty),
                )
            });
            let fits = candidate.subject.unify(ty, &mut bindings)
                && pairs.all(|(pattern, actual)| pattern.unify(actual, &mut bindings));
            let answer = fits.then(|| self.all_hold(&candidate.generics.predicates, &bindings))?;
            (answer != Answer::No).then_some((candidate, bindings, answer))
        })
    }

    fn project(self, ty: &Ty, of: Option<&Ty>, name: &str) -> Option<Ty> {
        let defined = |it: &Impl, bindings: &Bindings| {
            let (_, found) = it.types.iter().find(|(own, _)| own == name)?;
            Some(found.substitute(bindings))
        };
        let exact = of.and_then(|of| {
            let mut impls = self.matching_impls(ty, of);
            impls.find_map(|(it, bindings, _)| defined(it, &bindings))
        });
        // The type may belong to a supertrait, or rustdoc may not have said which trait it is.
        let by_name = || {
            self.library.impls.iter().find_map(|it| {
                let mut bindings = Bindings::from([("Self".into(), ty.clone())]);
                let specific = !matches!(it.subject.head, Head::Parameter(_));
                (specific && it.subject.unify(ty, &mut bindings)).then(|| defined(it, &bindings))?
            })
        };
        exact.or_else(|| std_projection(ty, name)).or_else(by_name)
    }

    fn holds_in_std(self, ty: &Ty, bound: &Ty) -> Answer {
        let local = self.library.definition(ty).is_some();
        let other = bound.first_arg().unwrap_or(ty);
        let same = other.erased() == ty.erased();
        let flipped = |name: &str| self.holds(other, &Ty::named(name, [ty.clone()]));
        let Some(name) = bound.std_name() else {
            return if local { Answer::No } else { Answer::Maybe };
        };
        match name {
            "Sized" => (!ty.is_unsized()).into(),
            "Send" | "Sync" | "Unpin" | "UnwindSafe" | "RefUnwindSafe" | "Any" if !local => {
                Answer::Yes
            }
            "Any" => Answer::Yes,
            "Borrow" | "BorrowMut" | "From" | "Into" | "TryFrom" | "TryInto" if same => Answer::Yes,
            "Into" => flipped("std::convert::From"),
            "TryInto" => flipped("std::convert::TryFrom").max(flipped("std::convert::From")),
            "From" if self.library.definition(other).is_some() => Answer::No,
            "ToString" => self.has(ty, "fmt::Display"),
            "ToOwned" => self.has(ty, "clone::Clone").max(ty.is_unsized().into()),
            "IntoIterator" if local => self.has(ty, "iter::Iterator"),
            _ if local => Answer::No,
            "Fn" | "FnMut" | "FnOnce" => matches!(ty.head, Head::Closure { .. }).into(),
            "Iterator" | "DoubleEndedIterator" | "ExactSizeIterator" | "FusedIterator" => {
                (std_projection(ty, "Item").is_some() && element(ty.peeled()).is_none()).into()
            }
            "IntoIterator" => std_projection(ty, "Item").is_some().into(),
            "AsRef" | "AsMut" | "Borrow" | "BorrowMut" if ty.is_scalar() => Answer::No,
            "Copy" | "Clone" | "Debug" | "Display" | "PartialEq" | "Eq" | "PartialOrd" | "Ord"
            | "Hash" | "Default"
                if same =>
            {
                self.derives(ty, bound, name)
            }
            _ => Answer::Maybe,
        }
    }

    /// The traits that the standard library's types have if their parts do.
    fn derives(self, ty: &Ty, bound: &Ty, name: &str) -> Answer {
        let bare = Ty::leaf(bound.head.clone());
        let parts = || {
            let types = ty
                .type_args()
                .filter(|arg| !matches!(arg.head, Head::Const(_)));
            types
                .map(|part| self.holds(part, &bare))
                .min()
                .unwrap_or(Answer::Yes)
        };
        let float = ty.is_primitive("f32") || ty.is_primitive("f64");
        match (&ty.head, ty.std_name(), name) {
            (_, _, "Copy" | "Clone" | "Default") if ty.is_unsized() => Answer::No,
            (Head::Primitive(_) | Head::Bounded(..), ..) => {
                (!float || !matches!(name, "Eq" | "Ord" | "Hash")).into()
            }
            (Head::Reference { mutable }, _, "Copy" | "Clone") => (!mutable).into(),
            (Head::Reference { .. }, _, "Default") => ty.peeled().is_unsized().into(),
            (Head::Closure { .. }, ..) => matches!(name, "Copy" | "Clone").into(),
            (Head::Dyn | Head::Impl, ..) => {
                let shows = matches!(name, "Debug" | "Display");
                let gives = |own: &Ty| own.head == bound.head || (shows && own.name() == "Error");
                ty.args.iter().any(gives).into()
            }
            (_, Some("String" | "Vec" | "Box" | "Cow" | "Range"), "Copy") => Answer::No,
            (Head::Tuple | Head::Array | Head::Slice, _, "Display")
            | (_, Some("Vec" | "Option" | "Result" | "Range" | "Duration"), "Display") => {
                Answer::No
            }
            (_, Some("Vec" | "Option"), "Default") => Answer::Yes,
            (Head::Tuple | Head::Array | Head::Slice | Head::Reference { .. }, ..)
            | (
                _,
                Some("String" | "Vec" | "Box" | "Option" | "Result" | "Duration" | "Ordering"),
                _,
            ) => parts(),
            _ => Answer::Maybe,
        }
    }
}

/// Whether the bound is one of the stub's own traits, or one that all stubs have.
fn stub_has(stub: &Ty, bound: &Ty) -> bool {
    let arguments = |of: &Ty| Vec::from_iter(of.type_args().map(Ty::erased));
    let is_it = |own: &Ty| own.head == bound.head && arguments(own) == arguments(bound);
    stub.args.iter().any(is_it) || bound.std_name().is_some_and(|it| STUB_TRAITS.contains(&it))
}

/// The items of one of the standard library's lists.
pub fn element(ty: &Ty) -> Option<&Ty> {
    let listed = matches!(
        ty.std_name(),
        Some("Vec" | "VecDeque" | "BTreeSet" | "HashSet")
    );
    (listed || matches!(ty.head, Head::Slice | Head::Array)).then(|| ty.first_arg())?
}

fn std_projection(ty: &Ty, name: &str) -> Option<Ty> {
    if matches!(ty.head, Head::Dyn | Head::Impl | Head::Stub) {
        return ty
            .args
            .iter()
            .find_map(|bound| bound.binding(name))
            .cloned();
    }
    let borrowed = |item: &Ty, mutable: bool| {
        Some(Ty::new(
            Head::Reference { mutable },
            [ty.args.first()?.clone(), item.clone()],
        ))
    };
    match (name, ty.path().unwrap_or_default()) {
        ("Item", "std::slice::Iter") => borrowed(ty.first_arg()?, false),
        ("Item", "std::slice::IterMut") => borrowed(ty.first_arg()?, true),
        ("Item", "std::vec::IntoIter" | "std::vec::Drain") => ty.first_arg().cloned(),
        ("Item", "std::str::Chars") => Some(Ty::primitive("char")),
        ("Item", "std::boxed::Box") => std_projection(ty.first_arg()?, name),
        ("Item", _) => match ty.referent() {
            Some((list, mutable)) => borrowed(element(list)?, mutable),
            None => element(ty).cloned(),
        },
        ("IntoIter", "std::vec::Vec") => Some(Ty::named("std::vec::IntoIter", ty.args.clone())),
        ("Owned", _) if ty.is_primitive("str") => Some(Ty::string()),
        ("Owned", _) if ty.head == Head::Slice => Some(element(ty)?.vec()),
        ("Owned", _) => Some(ty.clone()),
        ("Output", _) if matches!(ty.head, Head::Closure { .. }) => ty.args.get(1).cloned(),
        ("Output", _) if ty.is_scalar() => Some(ty.clone()),
        _ => None,
    }
}
