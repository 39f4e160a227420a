//! The `#[cfg]` under which a test can be compiled and passes.

use std::collections::BTreeSet;

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Gate(BTreeSet<String>);

impl Gate {
    pub fn new(conditions: &BTreeSet<String>, is_wide: bool) -> Self {
        let width = is_wide.then(|| "target_pointer_width = \"64\"".to_owned());
        Self(conditions.iter().cloned().chain(width).collect())
    }

    /// The attribute for something that is needed under any of the gates.
    pub fn attribute(gates: &BTreeSet<Self>) -> Option<String> {
        let weakest = gates.iter().filter(|gate| {
            !gates
                .iter()
                .any(|other| other != *gate && other.0.is_subset(&gate.0))
        });
        let each = weakest
            .map(|gate| joined("all", gate.0.iter().cloned().collect()))
            .collect::<Option<_>>()?;
        Some(format!("#[cfg({})]", joined("any", each)?))
    }
}

fn joined(operator: &str, mut predicates: Vec<String>) -> Option<String> {
    if predicates.len() > 1 {
        Some(format!("{operator}({})", predicates.join(", ")))
    } else {
        predicates.pop()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_import_is_there_whenever_one_of_its_users_is() {
        let gate = |all: &[&str]| Gate(all.iter().map(|it| (*it).to_owned()).collect());
        assert_eq!(Gate::attribute(&[gate(&["a"]), gate(&[])].into()), None);
        let either = Gate::attribute(&[gate(&["a"]), gate(&["a", "b"]), gate(&["b", "c"])].into());
        assert_eq!(either.unwrap(), "#[cfg(any(a, all(b, c)))]");
    }
}
