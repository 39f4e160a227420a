//! Guesses at the Rust for a value from its `Debug` text. rustc and the test say which is right.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use syn::parse::Parser;

use super::outline::Outline;
use crate::case::Expected;
use crate::library::Library;
use crate::syntax::last_segment;

/// A string, a character, a name that starts with a capital with any `(` after it, or a `[`.
static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\[^']*'?)'|\b([A-Z]\w*)(\(?)|\["#).ok()
});

pub(super) struct Speller<'s> {
    library: &'s Library,
    outline: &'s Outline<'s>,
    /// The statement that is being replaced, which names the likeliest types.
    old: &'s str,
    /// Whether a type that the file imports goes by its name alone.
    is_short: bool,
}

impl<'s> Speller<'s> {
    pub fn new(library: &'s Library, outline: &'s Outline<'s>, old: &'s str) -> Self {
        Self {
            library,
            outline,
            old,
            is_short: true,
        }
    }

    /// `Debug` shows neither whether text and lists are owned, nor a reference.
    pub fn expressions(&self, seen: &str) -> Vec<String> {
        let mut ways = [(false, false), (true, false), (false, true), (true, true)];
        let hints = (
            ["String::", "vec!"].iter().any(|it| self.old.contains(it)),
            self.old.contains("(&"),
        );
        ways.sort_by_key(|it| *it != hints);
        // An import may be another module's.
        let long = Self {
            is_short: false,
            ..*self
        };
        let mut all = Vec::new();
        for text in [self, &long]
            .into_iter()
            .flat_map(|it| ways.map(|(owns, borrows)| it.spelled(seen, owns, borrows)))
        {
            if !all.contains(&text) && syn::parse_str::<syn::Expr>(&text).is_ok() {
                all.push(text);
            }
        }
        all
    }

    /// Assertions that `actual` is what was seen.
    pub fn assertions(&self, actual: &str, seen: &str) -> Vec<String> {
        let number = seen.parse().ok().filter(|_| seen.contains(['.', 'e', 'N']));
        let near = number
            .into_iter()
            .flat_map(|it| [false, true].map(|single| Expected::of_float(it, single)));
        let mut all = Vec::from_iter(near.filter_map(|it| match it {
            Expected::Near { value, exponent } => {
                let sign = if value < 0.0 { '+' } else { '-' };
                Some(format!(
                    "assert!(({actual} {sign} {:?}).abs() < 1e{exponent})",
                    value.abs()
                ))
            }
            Expected::NotANumber => Some(format!("assert!({actual}.is_nan())")),
            _ => None,
        }));
        all.extend(
            self.expressions(seen)
                .iter()
                .map(|it| format!("assert_eq!({actual}, {it})")),
        );
        let pattern = self.spelled(seen, false, false);
        if syn::Pat::parse_single.parse_str(&pattern).is_ok() {
            all.push(format!("assert!(matches!({actual}, {pattern}))"));
        }
        all.push(format!("assert_eq!({}, {seen:?})", debug(actual)));
        all
    }

    fn spelled(&self, seen: &str, owns: bool, borrows: bool) -> String {
        let spell = |token: &Captures<'_>| {
            let (text, is_inner) = (&token[0], token.get(0).is_some_and(|it| it.start() > 0));
            match token.get(1).map(|it| it.as_str()) {
                Some("Some" | "Ok") if borrows => format!("{text}&"),
                Some("Some" | "None" | "Ok" | "Err") => text.to_owned(),
                Some(name) => self.path(name).unwrap_or(name.to_owned()) + &token[2],
                None if owns && is_inner && text == "[" => "vec![".to_owned(),
                None if owns && is_inner && text.starts_with('"') => {
                    format!("String::from({text})")
                }
                None => text.to_owned(),
            }
        };
        TOKEN.as_ref().map_or(seen.to_owned(), |it| {
            it.replace_all(seen, spell).into_owned()
        })
    }

    /// How the file can name the variant or the struct that has this name.
    fn path(&self, name: &str) -> Option<String> {
        if matches!(name, "Less" | "Equal" | "Greater") && self.old.contains("Ordering::") {
            return Some(format!("Ordering::{name}"));
        }
        let owners = self
            .library
            .definitions
            .iter()
            .filter(|(path, it)| match it.is_enum {
                true => it.variants.iter().any(|it| it.name == name),
                false => last_segment(path) == name,
            });
        let (path, definition) =
            owners.min_by_key(|(path, _)| !self.old.contains(last_segment(path)))?;
        let is_imported = self
            .outline
            .imports
            .iter()
            .any(|it| it.name == last_segment(path));
        let ty = if is_imported && self.is_short {
            last_segment(path)
        } else {
            path
        };
        Some(if definition.is_enum {
            format!("{ty}::{name}")
        } else {
            ty.to_owned()
        })
    }
}

/// The last resort, for a value that has no literal.
pub(super) fn debug(actual: &str) -> String {
    format!("format!(\"{{:?}}\", {actual})")
}
