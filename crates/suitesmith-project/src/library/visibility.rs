//! Where a test must stand to name an item.

use crate::syntax::Name;

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    #[default]
    Public,
    /// In an integration test, as the user's factories are.
    Outside,
    /// In the module with this path, or below it.
    Within(Name),
    Nowhere,
}

impl Visibility {
    /// Where both can be named.
    pub fn and(self, other: &Self) -> Self {
        let holds = |outer: &str, inner: &str| {
            let rest = inner.strip_prefix(outer);
            rest.is_some_and(|it| it.is_empty() || it.starts_with("::"))
        };
        match (&self, other) {
            (_, Self::Public) | (Self::Outside, Self::Outside) => self,
            (Self::Public, _) => other.clone(),
            (Self::Within(own), Self::Within(it)) if holds(it, own) => self,
            (Self::Within(own), Self::Within(it)) if holds(own, it) => other.clone(),
            _ => Self::Nowhere,
        }
    }

    /// The module in which a test stands, unless it is an integration test.
    pub fn module(&self) -> Option<&Name> {
        match self {
            Self::Within(module) => Some(module),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Visibility::{Nowhere, Outside, Public, Within};

    #[test]
    fn the_inner_of_two_modules_sees_both() {
        let within = |path: &str| Within(path.into());
        assert_eq!(within("c::a").and(&within("c")), within("c::a"));
        assert_eq!(
            Public.and(&within("c")).and(&within("c::a")),
            within("c::a")
        );
        assert_eq!(within("c::a").and(&within("c::ab")), Nowhere);
        assert_eq!(Outside.and(&within("c")), Nowhere);
    }
}
