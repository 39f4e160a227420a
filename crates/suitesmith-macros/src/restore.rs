//! From instrumented text back to the compiler's tokens.
//!
//! The user's tokens get their spans back, so that errors and panics point where they did, and
//! hygiene and the edition hold.

use std::collections::HashMap;

use proc_macro::{Delimiter, Group, Punct, Spacing, Span, TokenStream, TokenTree};
use proc_macro2 as lexed;
use suitesmith_instrument::Rendered;

use crate::layout::{Layout, spelling};
use crate::tokens::code;

/// The keywords in probes. With a span of the user's they would draw lints.
const KEYWORDS: &[&str] = &["else", "if", "let", "loop", "match", "mut", "ref"];

pub(crate) fn tokens(rendered: &Rendered, layout: &Layout) -> Result<TokenStream, String> {
    let mut names: HashMap<String, Vec<usize>> = HashMap::new();
    for (offset, token) in &layout.tokens {
        if matches!(token, TokenTree::Ident(_)) && !KEYWORDS.contains(&&*spelling(token)) {
            names.entry(spelling(token)).or_default().push(*offset);
        }
    }
    let lexed = rendered.text().parse::<lexed::TokenStream>();
    let restorer = Restorer {
        rendered,
        layout,
        names,
    };
    restorer.stream(lexed.map_err(|error| error.to_string())?)
}

struct Restorer<'a> {
    rendered: &'a Rendered,
    layout: &'a Layout,
    /// The offsets at which the user wrote each name, in order.
    names: HashMap<String, Vec<usize>>,
}

impl Restorer<'_> {
    fn stream(&self, tokens: lexed::TokenStream) -> Result<TokenStream, String> {
        tokens.into_iter().map(|it| self.token(it)).collect()
    }

    fn token(&self, token: lexed::TokenTree) -> Result<TokenTree, String> {
        let start = token.span().byte_range().start;
        let offset = self.rendered.original(start);
        let tokens = &self.layout.tokens;
        let own = tokens
            .get(&offset)
            .filter(|_| !self.rendered.is_inserted(start));
        let nearest = tokens.range(offset..).next().or(tokens.last_key_value());
        let near = nearest.map_or_else(Span::call_site, |(_, token)| token.span());
        // Lints leave alone what a macro wrote.
        let written = own.filter(|it| !is_fragment(it));
        let mut span = written.map_or(Span::call_site().located_at(near), TokenTree::span);

        let mut new: TokenTree = match (token, own) {
            (lexed::TokenTree::Group(group), _) => {
                // Blocks and `if`s drop their temporaries by the rules of their span's edition.
                // A macro that a probe repeats must panic where the user's does.
                let is_call = self.rendered.text()[..start].ends_with('!');
                if is_call || group.delimiter() == lexed::Delimiter::Brace {
                    span = near;
                }
                Group::new(delimiter(&group), self.stream(group.stream())?).into()
            }
            (lexed::TokenTree::Punct(punct), _) => {
                let spacing = match punct.spacing() {
                    lexed::Spacing::Joint => Spacing::Joint,
                    lexed::Spacing::Alone => Spacing::Alone,
                };
                Punct::new(punct.as_char(), spacing).into()
            }
            (_, Some(own)) => return Ok(own.clone()),
            (token, None) => {
                let text = token.to_string();
                if let Some(name) = self.name(&text, offset) {
                    return Ok(name.clone());
                } else if text == "if" {
                    span = near;
                }
                let first = code(&text)?.into_iter().next();
                first.ok_or_else(|| format!("`{text}` is no token"))?
            }
        };
        new.set_span(span);
        Ok(new)
    }

    /// A probe may repeat one of the user's names, which must then mean what it does nearby.
    fn name(&self, text: &str, offset: usize) -> Option<&TokenTree> {
        let offsets = self.names.get(text)?;
        let before = offsets.partition_point(|at| *at < offset).saturating_sub(1);
        let around = offsets[before..].iter().take(2);
        let nearest = around.min_by_key(|at| at.abs_diff(offset))?;
        self.layout.tokens.get(nearest)
    }
}

/// The text has parentheses for such a group, which the user did not write.
fn is_fragment(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::None)
}

fn delimiter(group: &lexed::Group) -> Delimiter {
    match group.delimiter() {
        lexed::Delimiter::Brace => Delimiter::Brace,
        lexed::Delimiter::Bracket => Delimiter::Bracket,
        lexed::Delimiter::Parenthesis => Delimiter::Parenthesis,
        lexed::Delimiter::None => Delimiter::None,
    }
}
