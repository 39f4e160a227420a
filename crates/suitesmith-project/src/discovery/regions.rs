//! Reads from a signature's lifetimes where the borrows of its arguments go.

use std::collections::BTreeSet;

use suitesmith_core::api::{Flow, Loan};

use crate::syntax::{ELIDED, Head, Name, STATIC, Ty};

#[derive(Debug, Default, PartialEq)]
pub struct Flows {
    /// For each input, what reaches the result and what must be `'static`.
    pub inputs: Vec<(Flow, Flow)>,
    pub loans: Vec<Loan>,
}

/// The lifetimes of one input.
struct Regions {
    /// That of the input itself, if it is a reference.
    outer: Option<Name>,
    inner: BTreeSet<Name>,
}

impl Regions {
    fn flow_into(&self, target: &BTreeSet<Name>) -> Flow {
        if self
            .outer
            .as_ref()
            .is_some_and(|outer| target.contains(outer))
        {
            Flow::Reference
        } else if self.inner.is_disjoint(target) {
            Flow::None
        } else {
            Flow::Contents
        }
    }

    fn all(&self) -> impl Iterator<Item = Name> {
        self.outer.iter().chain(&self.inner).cloned()
    }
}

/// Gives each elided lifetime a name of its own.
pub fn name_elided(ty: &Ty, prefix: &str) -> Ty {
    let mut count = 0;
    ty.map(&mut |ty| match &ty.head {
        Head::Closure { .. } => Some(ty.clone()),
        Head::Lifetime(name) if &**name == ELIDED => {
            count += 1;
            Some(Ty::lifetime(&format!("'{prefix}_{count}")))
        }
        _ => None,
    })
}

/// `outlives` holds pairs `('a, 'b)` for `'a: 'b`. Gives `None` for `&'a mut T<'a>`, after which
/// the value can never be used or dropped.
pub fn analyse(
    inputs: &[&Ty],
    receiver: bool,
    output: &Ty,
    outlives: &[(Name, Name)],
) -> Option<Flows> {
    let regions: Vec<Regions> = inputs
        .iter()
        .enumerate()
        .map(|(position, ty)| {
            let ty = name_elided(ty, &position.to_string());
            match ty.referent() {
                Some((referent, _)) => Regions {
                    outer: lifetimes(&ty.args[0]).pop_first(),
                    inner: lifetimes(referent),
                },
                None => Regions {
                    outer: None,
                    inner: lifetimes(&ty),
                },
            }
        })
        .collect();
    let widened = |mut set: BTreeSet<Name>| {
        set.remove(STATIC);
        for _ in outlives {
            let longer = outlives.iter().filter(|(_, short)| set.contains(short));
            set.extend(longer.map(|(long, _)| long.clone()).collect::<Vec<_>>());
        }
        set
    };

    let mut result = lifetimes(output);
    let own = regions
        .first()
        .and_then(|first| first.outer.clone())
        .filter(|_| receiver);
    let hidden = output.any(&|head| matches!(head, Head::Impl | Head::Dyn | Head::Private(_)));
    match own {
        Some(own) if !hidden && result.contains(ELIDED) => drop(result.insert(own)),
        _ if hidden || result.contains(ELIDED) => {
            result.extend(regions.iter().flat_map(Regions::all))
        }
        _ => {}
    }
    let (result, forever) = (widened(result), BTreeSet::from([Name::from(STATIC)]));

    let mut flows = Flows::default();
    for (to, (container, ty)) in regions.iter().zip(inputs).enumerate() {
        let mutable = ty.referent().is_some_and(|(_, mutable)| mutable);
        let held = widened(container.inner.clone());
        if mutable && container.flow_into(&held) == Flow::Reference {
            return None;
        }
        flows
            .inputs
            .push((container.flow_into(&result), container.flow_into(&forever)));
        for (from, lent) in regions.iter().enumerate().filter(|(from, _)| *from != to) {
            let flow = lent.flow_into(&held);
            // A plain `&T` cannot store anything, but any other type may hide a cell or a `&mut`.
            if flow != Flow::None && (mutable || ty.peeled().path().is_some()) {
                flows.loans.push(Loan { from, flow, to });
            }
        }
    }
    Some(flows)
}

pub fn lifetimes(ty: &Ty) -> BTreeSet<Name> {
    match &ty.head {
        Head::Lifetime(name) => BTreeSet::from([name.clone()]),
        Head::Closure { .. } => BTreeSet::new(),
        _ => ty.args.iter().flat_map(lifetimes).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holding(lifetime: &str) -> Ty {
        Ty::named("c::Holder", [Ty::lifetime(lifetime)])
    }

    #[test]
    fn an_elided_result_borrows_the_receiver_alone() {
        let flows = analyse(
            &[&Ty::string().shared(), &Ty::str_ref()],
            true,
            &Ty::str_ref(),
            &[],
        );
        assert_eq!(
            flows.unwrap().inputs,
            [(Flow::Reference, Flow::None), (Flow::None, Flow::None)]
        );
    }

    #[test]
    fn an_item_outlives_the_borrow_of_its_iterator() {
        let item = Ty::str_ref().with_lifetime("'a");
        let flows = analyse(&[&holding("'a").reference(true)], true, &item, &[]);
        assert_eq!(flows.unwrap().inputs, [(Flow::Contents, Flow::None)]);
    }

    #[test]
    fn a_shared_lifetime_lends_to_the_container() {
        let item = Ty::str_ref().with_lifetime("'b");
        let outlives = [("'b".into(), "'a".into())];
        let flows = analyse(
            &[&holding("'a").reference(true), &item],
            true,
            &Ty::unit(),
            &outlives,
        );
        assert_eq!(
            flows.unwrap().loans,
            [Loan {
                from: 1,
                flow: Flow::Reference,
                to: 0
            }]
        );
    }

    #[test]
    fn a_borrow_for_ever_is_refused() {
        let stuck = holding("'a").reference(true).with_lifetime("'a");
        assert_eq!(analyse(&[&stuck], true, &Ty::unit(), &[]), None);
    }
}
