//! Which `const fn`s and macros the compiler may evaluate, where no switch can turn a mutant on.
//!
//! It follows names through tokens, so it sees into macros and errs towards yes.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::syntax::{is_punct, nesting};

/// A call of a function or macro.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Call {
    /// The `Type` of `Type::name(…)`.
    owner: Option<String>,
    /// With a `!` if it is a macro's.
    name: String,
}

#[derive(Default)]
pub(crate) struct Calls {
    /// Those in constants, statics, discriminants, array lengths and `const` blocks.
    roots: Vec<Call>,
    /// Those in each `const fn` and macro, by its name.
    within: BTreeMap<String, Vec<Call>>,
    /// Names that may stand for any type.
    aliases: BTreeSet<String>,
}

impl Calls {
    pub(crate) fn read(&mut self, text: &str) {
        let tokens: TokenStream = text.parse().unwrap_or_default();
        if nesting::check(tokens.clone()).is_ok() {
            self.scan(tokens, false);
        }
    }

    /// Which of the named `const fn`s and macros may be reached from a constant.
    pub(crate) fn reached<'a>(mut self, functions: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for &function in functions {
            let name = function.rsplit("::").next().unwrap_or(function);
            by_name.entry(name).or_default().push(function);
        }
        let mut reached = BTreeSet::new();
        while let Some(Call { owner, name }) = self.roots.pop() {
            let owner = owner.filter(|it| !self.aliases.contains(it));
            let path = owner.map_or(String::new(), |owner| format!("{owner}::{name}"));
            let namesakes = by_name.get(name.as_str()).into_iter().flatten();
            let called = Vec::from_iter(namesakes.filter(|it| it.ends_with(&path)));
            if !called.is_empty() || name.ends_with('!') {
                self.roots
                    .extend(self.within.remove(&name).into_iter().flatten());
            }
            reached.extend(called);
        }
        reached
    }

    fn scan(&mut self, tokens: TokenStream, is_enum: bool) {
        let tokens = Vec::from_iter(tokens);
        let mut awaits_variants = false;
        for (index, token) in tokens.iter().enumerate() {
            let (before, rest) = (&tokens[..index], &tokens[index + 1..]);
            match token {
                // `'static` and `*const` are parts of types.
                TokenTree::Ident(_) if is_punct(before.last(), '\'') => {}
                TokenTree::Ident(_) if is_punct(before.last(), '*') => {}
                TokenTree::Ident(word) => {
                    awaits_variants |= word == "enum";
                    self.keyword(&word.to_string(), rest);
                }
                TokenTree::Punct(punct) if is_enum && punct.as_char() == '=' => {
                    calls(until(rest, ','), &mut self.roots);
                }
                TokenTree::Group(group) => {
                    let is_braces = group.delimiter() == Delimiter::Brace;
                    let inside = Vec::from_iter(group.stream());
                    if is_braces && is_punct(before.last(), '<') {
                        calls(&inside, &mut self.roots);
                    } else if group.delimiter() == Delimiter::Bracket
                        && !is_punct(before.last(), '!')
                    {
                        calls(&inside[until(&inside, ';').len()..], &mut self.roots);
                    }
                    self.scan(group.stream(), awaits_variants && is_braces);
                    awaits_variants &= !is_braces;
                }
                _ => {}
            }
        }
    }

    /// Reads the definition that `word` starts, if it starts one.
    fn keyword(&mut self, word: &str, rest: &[TokenTree]) {
        let name = |index: usize| match rest.get(index) {
            Some(TokenTree::Ident(name)) => name.to_string(),
            _ => String::new(),
        };
        let is_body = |it: &&TokenTree| matches!(it, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
        let keyword_fn = (0..4).find(|&index| name(index) == "fn" && !name(index + 1).is_empty());
        match (word, keyword_fn) {
            ("type" | "as", _) => _ = self.aliases.insert(name(0)),
            ("macro_rules", _) => {
                let within = self.within.entry(name(1) + "!").or_default();
                calls(rest.get(2..3).unwrap_or_default(), within);
            }
            ("const", _) if rest.first().is_some_and(|it| is_body(&it)) => {
                calls(&rest[..1], &mut self.roots);
            }
            ("const", Some(index)) => {
                let within = self.within.entry(name(index + 1)).or_default();
                calls(rest.iter().find(is_body).cloned().as_slice(), within);
            }
            // lazy_static's `static ref` runs later.
            ("const" | "static", _) if name(0) != "ref" => {
                // A constant parameter, `const N: usize`, has no `=` before the next block.
                let item = until(rest, ';');
                let head = until(item, '=');
                if !head.iter().any(|it| is_body(&it)) {
                    calls(&item[head.len()..], &mut self.roots);
                }
            }
            _ if word.starts_with("const_") && is_punct(rest.first(), '!') => {
                calls(rest.get(1..2).unwrap_or_default(), &mut self.roots);
            }
            _ => {}
        }
    }
}

fn until(tokens: &[TokenTree], end: char) -> &[TokenTree] {
    let length = tokens.iter().position(|it| is_punct(Some(it), end));
    &tokens[..length.unwrap_or(tokens.len())]
}

/// Adds the calls among the tokens, but for those in closures, which run later.
fn calls(tokens: &[TokenTree], found: &mut Vec<Call>) {
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let before = |steps| tokens.get(index.wrapping_sub(steps));
        let rest = &tokens[index + 1..];
        match token {
            TokenTree::Group(group) => calls(&Vec::from_iter(group.stream()), found),
            TokenTree::Punct(bar) if bar.as_char() == '|' && starts_value(before(1)) => {
                let parameters = until(rest, '|').len();
                let closure = until(&rest[parameters..], ',');
                index += parameters + until(closure, ';').len();
            }
            TokenTree::Ident(name) if is_punct(rest.first(), '!') => found.push(Call {
                owner: None,
                name: format!("{name}!"),
            }),
            TokenTree::Ident(name) if is_called(rest) => {
                let owner = match before(3) {
                    Some(TokenTree::Ident(owner)) if is_punct(before(1), ':') => owner.to_string(),
                    _ => String::new(),
                };
                let is_type = owner.starts_with(char::is_uppercase) && owner != "Self";
                found.push(Call {
                    owner: is_type.then_some(owner),
                    name: name.to_string(),
                });
            }
            _ => {}
        }
        index += 1;
    }
}

fn starts_value(before: Option<&TokenTree>) -> bool {
    match before {
        Some(TokenTree::Ident(word)) => word == "move",
        Some(TokenTree::Punct(punct)) => ",=:".contains(punct.as_char()),
        Some(_) => false,
        None => true,
    }
}

fn is_called(rest: &[TokenTree]) -> bool {
    let has_turbofish = is_punct(rest.first(), ':') && is_punct(rest.get(2), '<');
    has_turbofish
        || matches!(rest.first(), Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Parenthesis)
}
