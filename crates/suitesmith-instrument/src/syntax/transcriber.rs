//! The right-hand sides of `macro_rules!`, made to parse as ordinary code.
//!
//! Each metavariable becomes a placeholder with the same span, and each repetition occurs once.

use std::collections::BTreeMap;

use proc_macro2::{Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse::Parser;
use syn::{Attribute, Block, ItemFn, Stmt};

use super::names::{FRAGMENT, NAME};
use super::{Cfg, is_punct, recovery};

pub(crate) struct Transcriber {
    /// Its braces are the transcriber's own delimiters.
    pub block: Block,
    /// The parentheses of each repetition.
    pub repetitions: Vec<Span>,
    /// Its tokens, if they do not parse as a whole. The block then has only their functions.
    pub unparsed: Option<TokenStream>,
}

pub(crate) fn transcribers(rules: &TokenStream, cfg: &Cfg) -> Vec<Transcriber> {
    let groups = rules.clone().into_iter().filter_map(|token| match token {
        TokenTree::Group(group) => Some(group),
        _ => None,
    });
    let groups: Vec<_> = groups.collect();
    let parse = |[matcher, body]: &[Group; 2]| {
        let mut filler = Filler {
            kinds: kinds(matcher.stream()),
            repetitions: Vec::new(),
        };
        let tokens = filler.fill(body.stream());
        let (stmts, unparsed) = match Block::parse_within.parse2(tokens.clone()) {
            Ok(stmts) => (stmts, None),
            Err(_) => (functions(tokens.clone(), cfg), Some(tokens)),
        };
        let mut block = Block {
            brace_token: syn::token::Brace(body.span()),
            stmts,
        };
        cfg.prune_block(&mut block);
        Transcriber {
            block,
            repetitions: filler.repetitions,
            unparsed,
        }
    };
    groups.as_chunks().0.iter().map(parse).collect()
}

/// The fragment specifier of each metavariable.
fn kinds(matcher: TokenStream) -> BTreeMap<String, String> {
    let tokens: Vec<_> = super::leaves(matcher)
        .map(|token| token.to_string())
        .collect();
    let declarations = tokens
        .windows(4)
        .filter(|window| window[0] == "$" && window[2] == ":");
    declarations
        .map(|window| (window[1].clone(), window[3].clone()))
        .collect()
}

struct Filler {
    kinds: BTreeMap<String, String>,
    repetitions: Vec<Span>,
}

impl Filler {
    fn fill(&mut self, tokens: TokenStream) -> TokenStream {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut rest = &tokens[..];
        let mut out = TokenStream::new();
        while let [first, after @ ..] = rest {
            let up_to = |last: &TokenTree| first.span().join(last.span()).unwrap_or(first.span());
            rest = after;
            match (first, after.first()) {
                (TokenTree::Punct(dollar), Some(TokenTree::Ident(name)))
                    if dollar.as_char() == '$' =>
                {
                    out.extend(self.placeholder(name, up_to(&after[0])));
                    rest = &after[1..];
                }
                (TokenTree::Punct(dollar), Some(TokenTree::Group(group)))
                    if dollar.as_char() == '$' =>
                {
                    let separator = separator_length(&after[1..]);
                    let (whole, later) = after.split_at((separator + 2).min(after.len()));
                    let is_list = separator == 0
                        || is_punct(after.get(1), ',')
                        || is_punct(after.get(1), ';');
                    match &group.stream().into_iter().collect::<Vec<_>>()[..] {
                        [TokenTree::Punct(dollar), TokenTree::Ident(name)]
                            if is_list && dollar.as_char() == '$' =>
                        {
                            out.extend(self.placeholder(name, up_to(&whole[whole.len() - 1])));
                        }
                        _ => {
                            self.repetitions.push(group.span());
                            out.extend(self.fill(group.stream()));
                        }
                    }
                    rest = later;
                }
                (TokenTree::Group(group), _) => {
                    let mut filled = Group::new(group.delimiter(), self.fill(group.stream()));
                    filled.set_span(group.span());
                    out.extend([TokenTree::from(filled)]);
                }
                _ => out.extend([first.clone()]),
            }
        }
        out
    }

    fn placeholder(&self, name: &Ident, span: Span) -> TokenStream {
        let name = name.to_string();
        let prefix = match self.kinds.get(&name).map(String::as_str) {
            Some("vis") => return TokenStream::new(),
            Some("block") => return quote_spanned!(span=> {}),
            Some("item") => return quote_spanned!(span=> use item;),
            Some("lifetime") => return quote_spanned!(span=> 'a),
            Some("ident" | "ty" | "literal") | None => NAME,
            Some(_) => FRAGMENT,
        };
        TokenTree::from(Ident::new(
            &format!("{prefix}{}", name.trim_start_matches("r#")),
            span,
        ))
        .into()
    }
}

/// How many tokens stand between a repetition and its `*`, `+` or `?`.
fn separator_length(tokens: &[TokenTree]) -> usize {
    let is_operator =
        |token: &TokenTree| matches!(token, TokenTree::Punct(p) if "*+?".contains(p.as_char()));
    match tokens {
        [TokenTree::Punct(first), second, ..]
            if first.spacing() == Spacing::Joint && is_operator(second) =>
        {
            1
        }
        _ => tokens.iter().take(4).position(is_operator).unwrap_or(0),
    }
}

/// The functions among tokens that do not parse as a whole.
fn functions(tokens: TokenStream, cfg: &Cfg) -> Vec<Stmt> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut found = Vec::new();
    for item in recovery::items(&tokens) {
        let Some((TokenTree::Group(body), head)) = item.split_last() else {
            continue;
        };
        let attributes = head
            .windows(2)
            .filter_map(|pair| Attribute::parse_outer.parse2(quote!(#(#pair)*)).ok());
        let attrs: Vec<_> = attributes.flatten().collect();
        if !cfg.keeps(&attrs) {
            continue;
        }
        let is_word =
            |token: &TokenTree, word| matches!(token, TokenTree::Ident(ident) if ident == word);
        match head
            .windows(2)
            .position(|pair| is_word(&pair[0], "fn") && matches!(pair[1], TokenTree::Ident(_)))
        {
            Some(start) => {
                let (signature, name) = (&head[start..], &head[start..start + 2]);
                let bare = quote_spanned!(body.span_open()=> #(#name)*() -> _ #body);
                let function = syn::parse2::<ItemFn>(quote!(#(#signature)* #body))
                    .or_else(|_| syn::parse2(bare));
                found.extend(
                    function
                        .map(|function| Stmt::Item(syn::Item::Fn(ItemFn { attrs, ..function }))),
                );
            }
            None if recovery::holds_items(head) => found.extend(functions(body.stream(), cfg)),
            None => {}
        }
    }
    found
}
