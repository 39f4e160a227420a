//! Which types are plain data, and how their values are written down and taken apart.

use super::call::placeholders;
use super::closures::closures;
use super::library::{Definition, Library, Style, Variant};
use super::spelling::Speller;
use super::std_forms::standard;
use super::ty::{Bindings, Head, Ty};

#[derive(Debug, Clone)]
pub enum Syntax {
    Opaque,
    Bool,
    Char,
    Float,
    Integer(i128, i128),
    /// Written as the template around a string literal, if it can be written.
    Text(Option<String>),
    Sequence {
        element: Ty,
        kind: List,
    },
    Variants(Vec<Case>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum List {
    Vec,
    Array(usize),
    /// A slice that lives as long as the program, as `&[1, 2]` does.
    StaticSlice,
    /// A slice that can only be looked at.
    BorrowedSlice,
    /// Written as the template around an array. Only an ordered one can be looked at.
    Collection {
        build: String,
        ordered: bool,
    },
}

/// One variant of an enum, or the only way to write a tuple or struct.
#[derive(Debug, Clone, Default)]
pub struct Case {
    /// The variant's name, if it has one.
    pub name: String,
    pub fields: Vec<Ty>,
    /// Builds it from the fields `$a0`, `$a1` and so on.
    pub build: String,
    /// The same where the compiler must learn the type from it, if the fields do not tell.
    pub typed: Option<String>,
    /// What the worker builds instead.
    pub stored: Option<String>,
    /// An arm's pattern for `v: &T`, and a reference to each field within that arm.
    pub parts: Option<(String, Vec<String>)>,
    /// Whether `build` also serves as a pattern.
    pub is_pattern: bool,
}

impl Case {
    pub(super) fn built(build: impl Into<String>, fields: &[Ty]) -> Self {
        Self {
            build: build.into(),
            fields: fields.to_vec(),
            ..Self::default()
        }
    }

    pub(super) fn matched(name: &str, build: &str, fields: &[Ty]) -> Self {
        let pattern = super::call::expand(build, |_, position| format!("a{position}"));
        let parts = (0..fields.len())
            .map(|position| format!("a{position}"))
            .collect();
        Self {
            name: name.to_owned(),
            parts: Some((pattern, parts)),
            is_pattern: true,
            ..Self::built(build, fields)
        }
    }

    pub(super) fn seen(self, pattern: &str, parts: &[&str]) -> Self {
        let parts = parts.iter().map(|part| (*part).to_owned()).collect();
        Self {
            parts: Some((pattern.to_owned(), parts)),
            ..self
        }
    }
}

/// The syntax of a type, and whether tests may write its values down.
pub fn syntax(library: &Library, ty: &Ty) -> (Syntax, bool) {
    let list = |element: &Ty, kind| Syntax::Sequence {
        element: element.clone(),
        kind,
    };
    let syntax = match (&ty.head, &ty.args[..]) {
        (Head::Primitive(name), _) => primitive(name),
        (Head::Bounded(_, min, max), _) => Syntax::Integer(*min, *max),
        (Head::Tuple, [_]) => Syntax::Variants(vec![Case::matched("", "($a0,)", &ty.args)]),
        (Head::Tuple, parts) => Syntax::Variants(vec![Case::matched(
            "",
            &format!("({})", placeholders(0..parts.len())),
            parts,
        )]),
        (
            Head::Array,
            [
                element,
                Ty {
                    head: Head::Const(length),
                    ..
                },
            ],
        ) => match length.parse() {
            Ok(length @ 0..=64) => list(element, List::Array(length)),
            _ => Syntax::Opaque,
        },
        (Head::Reference { mutable }, [_, referent]) => {
            let literal = !mutable && is_promotable(referent);
            let syntax = match referent.first_arg() {
                Some(element) if referent.head == Head::Slice => list(
                    element,
                    if literal {
                        List::StaticSlice
                    } else {
                        List::BorrowedSlice
                    },
                ),
                _ if referent.is_primitive("str") => {
                    Syntax::Text(literal.then(|| "$a0".to_owned()))
                }
                _ if referent.std_name() == Some("Path") && !mutable => {
                    let case = Case::built("«std::path::Path»::new($a0)", &[Ty::str_ref()]);
                    return (Syntax::Variants(vec![case]), true);
                }
                _ if referent.is_unsized() => Syntax::Opaque,
                _ => {
                    let build = if *mutable { "&mut $a0" } else { "&$a0" };
                    let case =
                        Case::built(build, std::slice::from_ref(referent)).seen("_", &["&**v"]);
                    Syntax::Variants(vec![Case {
                        stored: Some("leak($a0)".to_owned()),
                        ..case
                    }])
                }
            };
            return (syntax, literal);
        }
        (Head::Closure { pointer }, [inputs, output]) => {
            Syntax::Variants(closures(library, *pointer, &inputs.args, output))
        }
        _ => match library.definition(ty) {
            Some(definition) => return own(library, ty, definition),
            None => standard(library, ty).unwrap_or(Syntax::Opaque),
        },
    };
    (syntax, true)
}

pub(super) fn primitive(name: &str) -> Syntax {
    let bits = name
        .get(1..)
        .and_then(|bits| bits.parse().ok())
        .unwrap_or(usize::BITS);
    match name {
        "bool" => Syntax::Bool,
        "char" => Syntax::Char,
        "f32" | "f64" => Syntax::Float,
        "u128" => Syntax::Integer(0, i128::MAX),
        _ if name.starts_with('u') => Syntax::Integer(0, (1 << bits) - 1),
        _ if name.starts_with('i') => {
            Syntax::Integer(i128::MIN >> (128 - bits), i128::MAX >> (128 - bits))
        }
        _ => Syntax::Opaque,
    }
}

/// Whether a borrowed literal of this type is `'static`.
fn is_promotable(ty: &Ty) -> bool {
    let parts = || ty.type_args().all(is_promotable);
    match &ty.head {
        Head::Primitive(_) | Head::Const(_) => true,
        Head::Tuple | Head::Array | Head::Slice | Head::Reference { mutable: false } => parts(),
        _ => ty.std_name() == Some("Option") && parts(),
    }
}

/// The variants of one of the crate's types, with its arguments filled in.
pub fn variants(ty: &Ty, definition: &Definition) -> Vec<Variant> {
    let names = definition.parameters.iter().map(|(name, _)| name.clone());
    let mut bindings: Bindings = names.zip(ty.args.iter().cloned()).collect();
    bindings.insert("Self".into(), ty.clone());
    let mut variants = definition.variants.clone();
    for (_, field) in variants.iter_mut().flat_map(|variant| &mut variant.fields) {
        *field = field.substitute(&bindings);
    }
    variants
}

/// The expression that builds a variant, its path given.
pub fn construction(path: &str, variant: &Variant) -> String {
    let path = if variant.name.is_empty() {
        path.to_owned()
    } else {
        format!("{path}::{}", variant.name)
    };
    let named = variant
        .fields
        .iter()
        .enumerate()
        .map(|(n, (name, _))| format!("{name}: $a{n}"));
    match variant.style {
        Style::Unit => path,
        Style::Tuple => format!("{path}({})", placeholders(0..variant.fields.len())),
        Style::Braces => format!("{path} {{ {} }}", named.collect::<Vec<_>>().join(", ")),
    }
}

fn own(library: &Library, ty: &Ty, definition: &Definition) -> (Syntax, bool) {
    let path = format!("«{}»", ty.path().unwrap_or_default());
    let qualifier = Speller::for_tests(library).qualifier(ty);
    // A type that grows as it recurses would have no end of parts.
    let complete = variants(ty, definition)
        .into_iter()
        .filter(|it| it.complete && ty.depth() < 6);
    let case = |variant: Variant| {
        let fields: Vec<Ty> = variant.fields.iter().map(|(_, ty)| ty.clone()).collect();
        let typed = Some(construction(&qualifier, &variant));
        Case {
            typed,
            ..Case::matched(&variant.name, &construction(&path, &variant), &fields)
        }
    };
    let cases: Vec<Case> = complete.map(case).collect();
    if cases.is_empty() {
        (Syntax::Opaque, false)
    } else {
        (Syntax::Variants(cases), true)
    }
}
