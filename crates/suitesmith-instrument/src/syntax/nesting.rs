//! A bound on how deep parsing will recurse, found without recursing.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree, token_stream};

pub(crate) const MAX_BRACKETS: usize = 256;
/// Each token of `a + b + …`, `!!!…`, `else if …` or `A<A<…` may add a level.
pub(crate) const MAX_CHAIN: usize = 8192;
/// Enough for both limits in an unoptimised build. Only what is used is ever touched.
pub(crate) const STACK_BYTES: usize = 512 << 20;

struct Level {
    tokens: token_stream::IntoIter,
    /// The length of the chains that lead here from outer levels.
    outer: usize,
    chain: usize,
    /// A comma between angle brackets or closure bars does not end a chain.
    angles: usize,
    in_bars: bool,
    after_shift: bool,
    previous: Option<TokenTree>,
}

impl Level {
    fn new(tokens: TokenStream, outer: usize) -> Self {
        Self {
            tokens: tokens.into_iter(),
            outer,
            chain: 0,
            angles: 0,
            in_bars: false,
            after_shift: false,
            previous: None,
        }
    }

    fn advance(&mut self, token: &TokenTree) {
        let previous = self.previous.replace(token.clone());
        let after = |wanted| matches!(&previous, Some(TokenTree::Punct(p)) if p.as_char() == wanted && p.spacing() == Spacing::Joint);
        let after_braces = matches!(&previous, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace);
        let is_shift = after('<') && super::is_punct(Some(token), '<');
        let was_shift = std::mem::replace(&mut self.after_shift, is_shift);
        let ends_chain = match token {
            TokenTree::Literal(_) => {
                // `BIT << 2` opened no arguments after all.
                self.angles = self.angles.saturating_sub(usize::from(was_shift));
                return;
            }
            TokenTree::Group(group)
                if group.delimiter() == Delimiter::Bracket
                    && super::is_punct(previous.as_ref(), '#') =>
            {
                // Attributes, and so doc comments, follow each other without nesting.
                self.chain = self.chain.saturating_sub(1);
                return;
            }
            TokenTree::Ident(word) => {
                after_braces && word != "else" && word != "as" && word != "in"
            }
            TokenTree::Group(_) => false,
            TokenTree::Punct(punct) => match punct.as_char() {
                ';' => true,
                '#' if after_braces => true,
                ',' => self.angles == 0 && !self.in_bars,
                '>' if after('=') => true,
                '.' if after('.') => return,
                '=' if after('.') => return,
                other => {
                    self.angles += usize::from(
                        other == '<'
                            && !matches!(previous, Some(TokenTree::Literal(_)))
                            && !after('<'),
                    );
                    self.angles -= usize::from(other == '>' && self.angles > 0 && !after('-'));
                    self.in_bars ^= other == '|';
                    false
                }
            },
        };
        if ends_chain {
            self.chain = 0;
            self.angles = 0;
            self.in_bars = false;
        }
        self.chain += 1;
    }
}

/// Gives the line at which a limit is passed.
pub(crate) fn check(tokens: TokenStream) -> Result<(), usize> {
    let mut levels = vec![Level::new(tokens, 0)];
    while let Some(level) = levels.last_mut() {
        let Some(token) = level.tokens.next() else {
            levels.pop();
            continue;
        };
        level.advance(&token);
        let depth = level.outer + level.chain;
        if let TokenTree::Group(group) = &token {
            levels.push(Level::new(group.stream(), depth));
        }
        if depth > MAX_CHAIN || levels.len() > MAX_BRACKETS + 1 {
            return Err(token.span().start().line);
        }
    }
    Ok(())
}
