//! Instantiates generic functions so that they meet: a container that one makes, the others take.

use std::collections::BTreeSet;

use super::candidates::{Solution, solve};
use super::regions::{lifetimes, name_elided};
use crate::library::{Answer, Solver};
use crate::library::{Function, Generics, Impl, Library, Origin};
use crate::syntax::{Bindings, Head, Name, STATIC, Ty};

/// The most instantiations of one generic type, and how deep they may nest.
const MAX_PER_TYPE: usize = 8;
const MAX_DEPTH: usize = 5;

/// A function where it is declared, with `Self` and the trait's parameters filled in.
pub struct Declaration<'a> {
    pub within: Option<&'a Impl>,
    pub function: &'a Function,
    /// The subject of the impl, in place of that of `within`.
    pub subject: Option<Ty>,
    generics: Generics,
    pub inputs: Vec<Ty>,
    output: Ty,
}

/// A declaration with a type for each parameter. Lifetimes keep their names.
pub struct Instance<'a> {
    pub declaration: &'a Declaration<'a>,
    pub bindings: Bindings,
    pub subject: Option<Ty>,
    pub of: Option<Ty>,
    pub inputs: Vec<Ty>,
    pub output: Ty,
    pub outlives: Vec<(Name, Name)>,
}

impl<'a> Declaration<'a> {
    /// Every function of the library, and each default method once for each impl.
    pub fn all(library: &'a Library) -> Vec<Self> {
        let mut all: Vec<_> = library
            .functions
            .iter()
            .map(|it| Self::new(library, None, it))
            .collect();
        for within in &library.impls {
            let provided = library.provided(within).iter();
            let inherited =
                provided.filter(|it| within.functions.iter().all(|own| own.name != it.name));
            let functions = within.functions.iter().chain(inherited);
            all.extend(functions.map(|function| Self::new(library, Some(within), function)));
        }
        all
    }

    fn new(library: &Library, within: Option<&'a Impl>, function: &'a Function) -> Self {
        let subject = within.map(|it| name_elided(&it.subject, "self"));
        let own = binding_self(subject.as_ref());
        let mut context = own.clone();
        if let Some(Impl {
            of: Some(of),
            functions,
            ..
        }) = within
            && let Some(declared) = of.path().and_then(|path| library.traits.get(path))
            && !functions.iter().any(|it| std::ptr::eq(it, function))
        {
            let arguments = of.args.iter().chain(subject.iter().cycle()).cloned();
            context.extend(declared.parameters.iter().cloned().zip(arguments));
        }
        let mut generics = Generics::default();
        let outer = within.map(|it| (&it.generics, &own));
        for (part, with) in outer.into_iter().chain([(&function.generics, &context)]) {
            let filled = |(ty, bound): &(Ty, Ty)| (ty.substitute(with), bound.substitute(with));
            generics
                .predicates
                .extend(part.predicates.iter().map(filled));
            generics.parameters.extend_from_slice(&part.parameters);
        }
        Self {
            within,
            function,
            subject,
            generics,
            inputs: function
                .inputs
                .iter()
                .map(|(_, ty)| ty.substitute(&context))
                .collect(),
            output: function.output.substitute(&context),
        }
    }

    /// The first of the declared generic types in the signature.
    fn anchor<'s>(&'s self, library: &'s Library) -> Option<&'s Ty> {
        self.anchors(library).next()
    }

    fn anchors<'s>(&'s self, library: &'s Library) -> impl Iterator<Item = &'s Ty> {
        let signature = self
            .subject
            .iter()
            .chain(&self.inputs)
            .chain([&self.output]);
        signature
            .flat_map(Ty::walk)
            .filter(|ty| ty.is_generic() && library.definition(ty).is_some())
    }

    fn instance(&'a self, solver: Solver<'_>, bindings: Bindings) -> Instance<'a> {
        let predicates = &self.generics.predicates;
        // Whatever a parameter borrows, it borrows under one name wherever it appears.
        let labelled = bindings.iter().map(|(name, ty)| {
            let bound = (
                Ty::leaf(Head::Parameter(name.clone())),
                Ty::lifetime(STATIC),
            );
            let label = if predicates.contains(&bound) {
                STATIC.to_owned()
            } else {
                format!("'{name}")
            };
            (name.clone(), ty.with_lifetime(&label))
        });
        let mut labelled: Bindings = labelled.collect();
        let mut outlives = Vec::new();
        for (subject, bound) in predicates {
            let (subject, bound) = (subject.substitute(&labelled), bound.substitute(&labelled));
            // `I: IntoIterator<Item = T>` and the like tie two parameters' borrows together.
            for long in lifetimes(&subject) {
                let shorter = lifetimes(&bound).into_iter();
                outlives.extend(
                    shorter
                        .filter(|it| &**it != STATIC)
                        .map(|short| (long.clone(), short)),
                );
            }
        }
        labelled.retain(|name, _| !name.starts_with('\''));
        let concrete = |ty: &Ty| solver.normalise(&ty.substitute(&labelled));
        let of = self.within.and_then(|it| it.of.as_ref());
        Instance {
            declaration: self,
            subject: self.subject.as_ref().map(concrete),
            of: of.map(|of| concrete(&of.substitute(&binding_self(self.subject.as_ref())))),
            inputs: self.inputs.iter().map(concrete).collect(),
            output: concrete(&self.output),
            outlives,
            bindings,
        }
    }
}

fn binding_self(subject: Option<&Ty>) -> Bindings {
    Bindings::from_iter(subject.map(|it| ("Self".into(), it.clone())))
}

/// The instances of each declaration, in the same order.
pub fn instantiate<'a>(
    library: &Library,
    declarations: &'a [Declaration<'a>],
) -> Vec<Vec<Instance<'a>>> {
    let mut state = State {
        solver: Solver::new(library),
        declarations,
        instances: declarations.iter().map(|_| Vec::new()).collect(),
        certain: vec![false; declarations.len()],
        tried: vec![0; declarations.len()],
        known: Vec::new(),
        seen: BTreeSet::new(),
    };
    // Concrete signatures first, then constructors: they decide which containers exist.
    let mut order: Vec<usize> = (0..declarations.len()).collect();
    order.sort_by_key(|n| {
        let it = &declarations[*n];
        let takes_anchor = it
            .inputs
            .iter()
            .flat_map(Ty::walk)
            .any(|ty| Some(ty) == it.anchor(library));
        (
            !it.generics.parameters.is_empty(),
            takes_anchor,
            it.generics.parameters.len(),
        )
    });
    for position in order {
        // A dependency's generic type is made only with the arguments that the crate gives it.
        let declaration = &declarations[position];
        let is_foreign = declaration.function.origin == Origin::Dependency;
        if !(state.certain[position] || is_foreign && declaration.anchor(library).is_some()) {
            let solutions = solve(
                state.solver,
                &declarations[position].generics,
                Bindings::new(),
            );
            state.add(position, solutions);
            state.spread();
        }
    }
    state.instances
}

struct State<'a, 'l> {
    solver: Solver<'l>,
    declarations: &'a [Declaration<'a>],
    instances: Vec<Vec<Instance<'a>>>,
    certain: Vec<bool>,
    /// For each declaration, how many of the known types it has been matched with.
    tried: Vec<usize>,
    known: Vec<Ty>,
    seen: BTreeSet<Ty>,
}

impl State<'_, '_> {
    /// Instantiates every declaration for each known type that fits it, until no new type appears.
    fn spread(&mut self) {
        while let Some(position) = self
            .tried
            .iter()
            .position(|tried| *tried < self.known.len())
        {
            let declaration = &self.declarations[position];
            let fresh = self.known[self.tried[position]..].to_vec();
            self.tried[position] = self.known.len();
            let anchors = declaration.anchors(self.solver.library);
            // Either end of a channel leads to the function that makes both.
            let count = if declaration.function.origin == Origin::Dependency {
                2
            } else {
                1
            };
            for (anchor, known) in anchors
                .take(count)
                .flat_map(|it| fresh.iter().map(move |known| (it, known)))
            {
                let mut bindings = Bindings::new();
                if anchor.unify(known, &mut bindings) {
                    bindings.retain(|name, _| !name.starts_with('\''));
                    self.add(
                        position,
                        solve(self.solver, &declaration.generics, bindings),
                    );
                }
            }
        }
    }

    fn add(&mut self, position: usize, solutions: Vec<Solution>) {
        for (bindings, answer) in solutions {
            self.certain[position] |= answer == Answer::Yes;
            if self.instances[position]
                .iter()
                .any(|it| it.bindings == bindings)
            {
                continue;
            }
            let instance = self.declarations[position].instance(self.solver, bindings);
            for ty in instance
                .inputs
                .iter()
                .chain([&instance.output])
                .flat_map(Ty::walk)
            {
                let fits = self.solver.library.definition(ty).is_some()
                    && instance.declaration.function.origin != Origin::Dependency
                    && ty.first_arg().is_some()
                    && ty.depth() <= MAX_DEPTH
                    && self
                        .known
                        .iter()
                        .filter(|known| known.head == ty.head)
                        .count()
                        < MAX_PER_TYPE;
                if fits && self.seen.insert(ty.erased()) {
                    self.known.push(ty.erased());
                }
            }
            self.instances[position].push(instance);
        }
    }
}
