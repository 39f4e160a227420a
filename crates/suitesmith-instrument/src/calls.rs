//! Finding calls by the name of what they call.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use suitesmith_core::sites::Span;

use crate::Error;
use crate::program::on_large_stack;
use crate::syntax::{self, Source};

/// The parentheses of each call of a function or method that has one of these names.
pub fn arguments_of(text: &str, names: &[String]) -> Result<Vec<Span>, Error> {
    on_large_stack(|| {
        let (source, mut found) = (Source::new(0, text), Vec::new());
        let tokens = syntax::tokens(&source).unwrap_or_default();
        search(&source, tokens, names, &mut found);
        found
    })
}

fn search(source: &Source, tokens: TokenStream, names: &[String], found: &mut Vec<Span>) {
    let tokens = Vec::from_iter(tokens);
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            continue;
        };
        let is_named = callee(&tokens[..index]).is_some_and(|it| names.contains(&it));
        if is_named && group.delimiter() == Delimiter::Parenthesis {
            found.push(source.span(&source.bytes(group.span())));
        } else {
            search(source, group.stream(), names, found);
        }
    }
}

/// The name that the tokens end in, before any `::<…>`.
fn callee(before: &[TokenTree]) -> Option<String> {
    let mut depth = 0;
    for token in before.iter().rev() {
        match token {
            TokenTree::Punct(it) if it.as_char() == '>' => depth += 1,
            TokenTree::Punct(it) if it.as_char() == '<' && depth > 0 => depth -= 1,
            TokenTree::Punct(it) if it.as_char() == ':' => {}
            TokenTree::Ident(name) if depth == 0 => return Some(name.to_string()),
            _ if depth == 0 => return None,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_methods_and_turbofishes_are_calls() {
        let text = "fn f() {\na::log(1);\nb.log::<Vec<u8>>(2);\nblog(3);\nlog + (4);\n}";
        let found = arguments_of(text, &["log".to_owned()]).unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.start.line)), [2, 3]);
    }
}
