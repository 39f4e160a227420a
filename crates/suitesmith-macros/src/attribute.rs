//! Probes for one item.

use proc_macro::{Span, TokenStream};
use suitesmith_instrument::SourceFile;

use crate::item::Item;
use crate::layout::Layout;
use crate::settings::Settings;
use crate::tokens::code;
use crate::{description, restore};

pub(crate) fn expand(arguments: TokenStream, tokens: TokenStream) -> Result<TokenStream, String> {
    let settings = Settings::new(arguments)?;
    if settings.root.is_some() || !settings.skipped.is_empty() {
        return Err("only `instrument_crate!` takes a path".into());
    }
    let item = Item::new(tokens.clone())?;
    let layout = Layout::new(tokens.clone());
    let file = SourceFile {
        path: Span::call_site().file(),
        text: layout.text.clone(),
    };
    let (program, probes) = description::instrument(vec![file], &settings)?;
    let probed = restore::tokens(&program.render_mapped()[0], &layout)?;

    // An `allow` would clash with a user's `forbid`, so Clippy gets the code as it was written.
    let mut expansion = code("#[cfg(clippy)]")?;
    expansion.extend(item.with_constant(tokens, &settings, &probes)?);
    expansion.extend(code("#[cfg(not(clippy))]")?);
    expansion.extend(item.with_constant(probed, &settings, &probes)?);
    expansion.extend(item.beside(&settings, &probes)?);
    Ok(expansion)
}
