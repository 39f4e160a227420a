//! From text to syntax trees that hold only the code that counts.

mod arguments;
mod cfg;
mod names;
pub(crate) mod nesting;
mod recovery;
pub(crate) mod shape;
mod source;
mod transcriber;

use proc_macro2::{Group, Ident, TokenStream, TokenTree};

pub(crate) use self::arguments::{Arguments, Call};
pub(crate) use self::cfg::{Cfg, outer_attributes};
pub(crate) use self::names::{is_exported, is_fragment, is_metavariable, macro_name};
pub(crate) use self::recovery::UNPARSED;
pub(crate) use self::source::Source;
pub(crate) use self::transcriber::{Transcriber, transcribers};

/// The file without its tests and configured-out code, or the line at which it nests too deeply.
pub(crate) fn parse(source: &Source, edition: u16, cfg: &Cfg) -> Result<Option<syn::File>, usize> {
    let Ok(mut tokens) = source.code().parse::<TokenStream>() else {
        return Ok(None);
    };
    nesting::check(tokens.clone())?;
    if edition < 2021 {
        tokens = modernise(tokens, edition);
    }
    let file = syn::parse2::<syn::File>(tokens.clone())
        .or_else(|_| syn::parse2(recovery::sound_items(tokens)))
        .ok()
        .filter(|file| cfg.keeps(&file.attrs));
    Ok(file.map(|mut file| {
        cfg.prune_file(&mut file);
        file
    }))
}

/// All the tokens of a file, unless it has an error in one or nests too deeply.
pub(crate) fn tokens(source: &Source) -> Option<TokenStream> {
    let tokens: TokenStream = source.code().parse().ok()?;
    nesting::check(tokens.clone()).ok().map(|()| tokens)
}

/// Rewrites what old editions allow and the parser does not, keeping every span.
fn modernise(tokens: TokenStream, edition: u16) -> TokenStream {
    let mut out: Vec<TokenTree> = Vec::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => {
                let mut new = Group::new(group.delimiter(), modernise(group.stream(), edition));
                new.set_span(group.span());
                out.push(new.into());
            }
            TokenTree::Ident(ident)
                if edition == 2015
                    && ["try", "async", "await"].iter().any(|word| ident == word) =>
            {
                out.push(Ident::new_raw(&ident.to_string(), ident.span()).into());
            }
            TokenTree::Ident(ident)
                if ["Fn", "FnMut", "FnOnce"].iter().any(|word| ident == word) =>
            {
                // `Box<Fn(u8)>` lacks its `dyn`.
                let is_called = matches!(tokens.peek(), Some(TokenTree::Group(_)));
                let starts_type = match &out[..] {
                    [.., TokenTree::Punct(punct)] => "<&=(,".contains(punct.as_char()),
                    [.., TokenTree::Punct(punct), TokenTree::Ident(_)]
                        if punct.as_char() == '\'' =>
                    {
                        true
                    }
                    [.., TokenTree::Ident(word)] => word == "mut",
                    _ => false,
                };
                if is_called && starts_type {
                    out.push(Ident::new("dyn", ident.span()).into());
                }
                out.push(ident.into());
            }
            other => out.push(other),
        }
    }
    out.into_iter().collect()
}

/// Every token that is no group, in order. It does not recurse.
pub(crate) fn leaves(tokens: TokenStream) -> impl Iterator<Item = TokenTree> {
    let mut open = vec![tokens.into_iter()];
    std::iter::from_fn(move || {
        loop {
            match open.last_mut()?.next() {
                Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
                Some(leaf) => return Some(leaf),
                None => drop(open.pop()),
            }
        }
    })
}

pub(crate) fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}
