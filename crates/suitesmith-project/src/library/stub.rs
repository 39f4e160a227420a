//! A struct that stands in for a trait, and returns what its test has scripted.

use heck::ToUpperCamelCase;

use super::items::{Function, Generics, Library};
use super::solver::{Answer, STUB_TRAITS, Solver};
use crate::syntax::{Bindings, Expr, Head, Node, STATIC, Ty};

#[derive(Debug)]
pub struct Stub {
    pub name: String,
    /// Each trait with its associated types, and its required methods.
    pub impls: Vec<(Ty, Vec<StubMethod>)>,
    pub has_debug: bool,
}

#[derive(Debug)]
pub struct StubMethod {
    pub name: String,
    pub generics: Generics,
    pub inputs: Vec<(String, Ty)>,
    /// What it gives, at once or when awaited.
    pub output: Ty,
    /// The result as its signature has it.
    pub declared: Ty,
    pub asynchrony: Asynchrony,
    pub is_unsafe: bool,
    /// Whether a test can say what it returns.
    pub is_scripted: bool,
    /// What it returns when its script has run out.
    pub fallback: Option<Expr>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Asynchrony {
    None,
    /// An `async fn`, or one that returns `impl Future`.
    Native,
    /// An `async fn` under `#[async_trait]`.
    Macro,
    /// It returns a boxed future.
    Boxed,
}

impl Stub {
    /// The type of a stub that meets all the bounds, if one can.
    pub fn meeting(library: &Library, bounds: &[Ty]) -> Option<Ty> {
        let (mut open, mut traits) = (bounds.to_vec(), Vec::<Ty>::new());
        while let Some(mut bound) = open.pop() {
            let is_met = matches!(bound.head, Head::Lifetime(_))
                || bound.std_name().is_some_and(|it| STUB_TRAITS.contains(&it))
                || traits.iter().any(|it| it.head == bound.head);
            if is_met {
                continue;
            }
            let declared = library
                .traits
                .get(bound.path()?)
                .filter(|it| !it.is_demanding)?;
            for (name, bounds) in &declared.types {
                if bound.binding(name).is_none() {
                    bound
                        .args
                        .push(associated_type(library, name, bounds)?.bound_to(name));
                }
            }
            let arguments = arguments(library, &bound);
            open.extend(
                declared
                    .supertraits
                    .iter()
                    .map(|it| it.substitute(&arguments)),
            );
            traits.push(bound.erased());
        }
        let is_sound = !traits.is_empty() && !traits.iter().any(Ty::is_generic);
        is_sound.then(|| Ty::new(Head::Stub, traits))
    }

    /// The name of its traits, with their arguments.
    pub fn name(ty: &Ty) -> String {
        let named = ty
            .args
            .iter()
            .flat_map(|it| [it].into_iter().chain(it.type_args().flat_map(Ty::walk)));
        let words = String::from_iter(named.map(|it| it.name().to_upper_camel_case()));
        format!("Stub{words}")
    }

    pub fn new(library: &Library, ty: &Ty) -> Self {
        let methods = |of: &Ty| {
            let mut bindings = arguments(library, of);
            bindings.insert("Self".into(), ty.clone());
            let declared = of.path().and_then(|it| library.traits.get(it));
            let required = declared.into_iter().flat_map(|it| &it.required);
            required
                .map(|it| StubMethod::new(library, it, &bindings))
                .collect()
        };
        let functions = library.own_functions().map(|it| &it.generics);
        let generics = library.impls.iter().map(|it| &it.generics).chain(functions);
        let bounds = generics
            .flat_map(|it| &it.predicates)
            .map(|(_, bound)| bound);
        let mut bounds = bounds.chain(library.traits.values().flat_map(|it| &it.supertraits));
        Self {
            has_debug: bounds.any(|it| it.name() == "Debug"),
            name: Self::name(ty),
            impls: ty.args.iter().map(|of| (of.clone(), methods(of))).collect(),
        }
    }

    pub fn methods(&self) -> impl Iterator<Item = &StubMethod> {
        self.impls.iter().flat_map(|(_, methods)| methods)
    }
}

impl StubMethod {
    fn new(library: &Library, function: &Function, bindings: &Bindings) -> Self {
        let concrete = |ty: &Ty| Solver::new(library).normalise(&ty.substitute(bindings));
        let (output, asynchrony) = awaited(function);
        let output = concrete(output).with_lifetime(STATIC);
        let mut generics = function.generics.clone();
        generics.predicates.retain(|(it, bound)| {
            concrete(it).is_generic() && !matches!(bound.head, Head::Lifetime(_))
        });
        for (subject, bound) in &mut generics.predicates {
            *subject = concrete(subject);
            *bound = concrete(bound);
        }
        let is_unnameable = |head: &Head| {
            matches!(
                head,
                Head::Parameter(_) | Head::Impl | Head::Stub | Head::Reference { mutable: true }
            )
        };
        Self {
            name: function.name.clone(),
            generics,
            inputs: function
                .inputs
                .iter()
                .map(|(name, ty)| (name.clone(), concrete(ty)))
                .collect(),
            is_unsafe: function.is_unsafe,
            is_scripted: function.has_receiver()
                && !output.is_unit()
                && !output.any(&is_unnameable),
            fallback: fallback(library, &output),
            declared: match asynchrony {
                Asynchrony::Boxed => concrete(&function.output),
                _ => output.clone(),
            },
            output,
            asynchrony,
        }
    }

    /// The method by which a test adds to its script.
    pub fn scripter(&self) -> String {
        format!("{}_returns", self.name.trim_start_matches("r#"))
    }
}

/// What the trait's parameters stand for in the bound.
fn arguments(library: &Library, bound: &Ty) -> Bindings {
    let declared = bound.path().and_then(|it| library.traits.get(it));
    let names = declared
        .into_iter()
        .flat_map(|it| it.parameters.iter().cloned());
    let given = bound
        .args
        .iter()
        .filter(|it| !matches!(it.head, Head::Binding(_)));
    names.zip(given.cloned()).collect()
}

fn associated_type(library: &Library, name: &str, bounds: &[Ty]) -> Option<Ty> {
    let errors = [Ty::std("fmt::Error", [])]
        .into_iter()
        .filter(|_| name.contains("Err"));
    let mut plain = errors.chain([
        Ty::primitive("i32"),
        Ty::string(),
        Ty::primitive("u8").vec(),
    ]);
    let may_hold = |ty: &Ty, bound: &Ty| match bound.std_name() {
        Some("Error") => ty.name() == "Error",
        _ => Solver::new(library).holds(ty, bound) != Answer::No,
    };
    plain.find(|ty| bounds.iter().all(|bound| may_hold(ty, bound)))
}

fn awaited(function: &Function) -> (&Ty, Asynchrony) {
    let output = &function.output;
    let mut bounds = function.generics.predicates.iter();
    let is_of_macro = bounds.any(|(_, it)| *it == Ty::lifetime("'async_trait"));
    match output.future_output() {
        Some(value) if output.head == Head::Impl => (value, Asynchrony::Native),
        Some(value) if is_of_macro => (value, Asynchrony::Macro),
        Some(value) if output.std_name() == Some("Pin") => (value, Asynchrony::Boxed),
        _ if function.is_async => (output, Asynchrony::Native),
        _ => (output, Asynchrony::None),
    }
}

/// The least surprising value: success, and nothing in it.
fn fallback(library: &Library, ty: &Ty) -> Option<Expr> {
    let default = || Expr::token("Default::default").call([]);
    Some(match (ty.std_name(), ty.name()) {
        _ if ty.is_unit() => Expr::new(Node::Tuple, []),
        (Some("Result"), _) => Expr::token("Ok").call([fallback(library, ty.first_arg()?)?]),
        (Some("Option"), _) => Expr::token("None"),
        (Some("Vec" | "HashMap" | "BTreeMap" | "HashSet" | "BTreeSet"), _) => {
            Expr::associated(&ty.bare(), "new").call([])
        }
        (None, "bool") => Expr::token(false),
        _ if ty.integer_range().is_some() => Expr::token(0),
        _ if Solver::new(library).has(ty, "default::Default") == Answer::Yes => default(),
        _ => return None,
    })
}
