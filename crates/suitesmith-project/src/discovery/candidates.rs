//! Choosing types for generic parameters.

use super::std_types;
use crate::library::{Answer, Solver};
use crate::library::{Generics, Origin, Parameter, Stub};
use crate::syntax::{Bindings, Head, Ty};

/// The most instantiations of one function, and the most that the solver is unsure of.
const MAX_SOLUTIONS: usize = 12;
const MAX_GUESSES: usize = 5;
/// The most of a dependency's own impls that are tried for one of its traits.
const MAX_FOREIGN: usize = 3;
const MAX_STEPS: usize = 2000;

/// One choice for every parameter, and how sure the solver is that it compiles.
pub type Solution = (Bindings, Answer);

/// Completes `given` in a few ways that satisfy the bounds.
pub fn solve(solver: Solver<'_>, generics: &Generics, given: Bindings) -> Vec<Solution> {
    let mut search = Search {
        solver,
        generics,
        solutions: Vec::new(),
        steps: 0,
        nesting: 0,
    };
    search.extend(&given, &[]);
    search.solutions
}

struct Search<'a> {
    solver: Solver<'a>,
    generics: &'a Generics,
    solutions: Vec<Solution>,
    steps: usize,
    nesting: u32,
}

impl Search<'_> {
    /// Returns whether a certain solution was found. `trusted` lists the predicates that the
    /// choices so far were made to satisfy.
    fn extend(&mut self, bindings: &Bindings, trusted: &[usize]) -> bool {
        self.steps += 1;
        let open = self
            .generics
            .predicates
            .iter()
            .enumerate()
            .filter(|(n, _)| !trusted.contains(n));
        let open: Vec<_> = open.map(|(_, predicate)| predicate.clone()).collect();
        let answer = self.solver.all_hold(&open, bindings);
        let guesses = self
            .solutions
            .iter()
            .filter(|(_, answer)| *answer == Answer::Maybe)
            .count();
        if answer == Answer::No || self.steps > MAX_STEPS || self.solutions.len() == MAX_SOLUTIONS {
            return false;
        }
        let unbound = || {
            self.generics
                .parameters
                .iter()
                .filter(|it| !bindings.contains_key(&it.name))
        };
        // Take first a parameter whose bounds wait for no other.
        let ready = unbound().find(|parameter| {
            let mut bounds = self.bounds(parameter, bindings);
            bounds.all(|(_, bound)| {
                unbound().all(|it| it.name == parameter.name || !bound.mentions(&it.name))
            })
        });
        let Some(parameter) = ready.or(unbound().next()) else {
            if answer == Answer::Yes || guesses < MAX_GUESSES {
                self.solutions.push((bindings.clone(), answer));
            }
            return answer == Answer::Yes;
        };
        let (candidates, served) = self.candidates(parameter, bindings);
        let trusted: Vec<usize> = trusted.iter().copied().chain(served).collect();
        let mut certain = false;
        for candidate in candidates {
            let mut more = bindings.clone();
            more.insert(parameter.name.clone(), candidate);
            certain |= self.extend(&more, &trusted);
            // Suggested types each lead to other code. Plain ones are all alike.
            if certain && served.is_none() {
                break;
            }
        }
        certain
    }

    /// The bounds on a parameter or on a reference to it, with their positions.
    fn bounds(
        &self,
        parameter: &Parameter,
        bindings: &Bindings,
    ) -> impl Iterator<Item = (usize, Ty)> {
        let own = Head::Parameter(parameter.name.clone());
        let predicates = self.generics.predicates.iter().enumerate();
        predicates
            .filter(move |(_, (subject, _))| subject.peeled().head == own)
            .map(|(n, (_, bound))| (n, self.solver.normalise(&bound.substitute(bindings))))
    }

    fn candidates(&self, parameter: &Parameter, bindings: &Bindings) -> (Vec<Ty>, Option<usize>) {
        if let Some(ty) = &parameter.constant {
            let value = match ty.name() {
                "bool" => "true",
                "char" => "'a'",
                _ => "3",
            };
            return (vec![Ty::leaf(Head::Const(value.into()))], None);
        }
        let mut bounds: Vec<_> = self.bounds(parameter, bindings).collect();
        bounds.sort_by_key(|(_, bound)| !self.solver.library.is_local_trait(bound));
        let all = Vec::from_iter(bounds.iter().map(|(_, bound)| bound.clone()));
        for (position, bound) in bounds.iter().filter(|(_, bound)| !bound.is_generic()) {
            let Some(mut suggested) = self.suggest(bound, &all) else {
                continue;
            };
            if self.generics.predicates[*position].0.referent().is_some() {
                // `&T: IntoIterator<Item = &X>` wants a list of `X`.
                let item = bound.binding("Item").and_then(Ty::referent);
                suggested = item.map_or(suggested, |(item, _)| vec![item.vec()]);
            }
            return (suggested, Some(*position));
        }
        // `K: Borrow<Q>` is met by `Q = K`.
        let related = self
            .generics
            .predicates
            .iter()
            .filter_map(|(subject, bound)| {
                let subject = subject.substitute(bindings);
                (bound.first_arg()?.head == Head::Parameter(parameter.name.clone())
                    && !subject.is_generic())
                .then_some(subject)
            });
        let own = self
            .solver
            .library
            .definitions
            .iter()
            .filter(|(_, it)| it.parameters.is_empty() && it.origin == Origin::Own);
        let own = own.map(|(path, _)| Ty::named(path, []));
        let mut all: Vec<Ty> = related.chain(palette()).chain(own).collect();
        // We cannot see what implements a sealed trait, and text most often does.
        if bounds
            .iter()
            .any(|(_, it)| matches!(it.head, Head::Private(_)))
        {
            all.insert(0, Ty::str_ref());
        }
        if self.is_item_of_borrowed_list(parameter) {
            all.insert(0, Ty::primitive("i32").shared());
        }
        (all, None)
    }

    /// Whether there is a predicate such as `&L: IntoIterator<Item = parameter>`.
    fn is_item_of_borrowed_list(&self, parameter: &Parameter) -> bool {
        self.generics.predicates.iter().any(|(subject, bound)| {
            let item = bound.binding("Item").map(|item| &item.head);
            subject.referent().is_some() && item == Some(&Head::Parameter(parameter.name.clone()))
        })
    }

    /// Types that meet `bound`, which is one of `all` that the parameter has.
    fn suggest(&self, bound: &Ty, all: &[Ty]) -> Option<Vec<Ty>> {
        let library = self.solver.library;
        if let Some(pipes) = std_types::pipes(library, all) {
            return Some(pipes);
        }
        if library.is_local_trait(bound) {
            let mut types = self.implementors(bound);
            let meets_all = |ty: &Ty| {
                all.iter()
                    .all(|it| it.is_generic() || self.solver.holds(ty, it) != Answer::No)
            };
            if self.nesting == 0
                && !types
                    .iter()
                    .any(|ty| meets_all(ty) && self.is_fit(ty, bound))
            {
                types.extend(Stub::meeting(library, all));
            }
            return Some(types);
        }
        std_types::meeting(library, bound)
    }

    fn is_fit(&self, ty: &Ty, bound: &Ty) -> bool {
        let library = self.solver.library;
        let mut own = library
            .impls_of(bound)
            .filter(|it| it.subject.head == ty.head);
        own.next().is_none_or(|it| library.is_fit_for_tests(it))
    }

    fn implementors(&self, bound: &Ty) -> Vec<Ty> {
        let impls = self.solver.library.impls_of(bound);
        // chrono's local time zone is the machine's.
        let usable = impls.filter(|it| {
            self.nesting < 2
                && it.subject.head != Head::Stub
                && (it.origin == Origin::Own || it.subject.name() != "Local")
        });
        let (own, foreign): (Vec<_>, Vec<_>) =
            usable.partition(|it| it.origin != Origin::Dependency);
        let mut found = Vec::new();
        for it in own.into_iter().chain(foreign.into_iter().take(MAX_FOREIGN)) {
            let mut search = Search {
                generics: &it.generics,
                solutions: Vec::new(),
                nesting: self.nesting + 1,
                ..*self
            };
            search.extend(&Bindings::new(), &[]);
            let subjects = search
                .solutions
                .iter()
                .map(|(bindings, _)| it.subject.substitute(bindings));
            found.extend(subjects.map(|ty| ty.erased()).take(2));
        }
        found.retain(|ty| self.solver.holds(ty, bound) != Answer::No);
        found
    }
}

/// Plain types, the most readable first, and different enough that one meets most bounds.
fn palette() -> Vec<Ty> {
    let [int, unsigned, float, byte, size, character, truth] =
        ["i32", "u32", "f64", "u8", "usize", "char", "bool"].map(Ty::primitive);
    let list = byte.vec();
    vec![
        int,
        unsigned,
        float,
        Ty::string(),
        byte,
        size,
        character,
        truth,
        Ty::str_ref(),
        list,
    ]
}
