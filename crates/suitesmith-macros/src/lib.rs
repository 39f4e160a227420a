//! The [`macro@instrument`] attribute, for search in your own process. Use it through the
//! `suitesmith` crate, whose `in_process` module does the searching.
//!
//! ```
//! use suitesmith::in_process::Explorer;
//!
//! #[suitesmith::instrument]
//! fn opens(code: i32) -> bool {
//!     i64::from(code) * 3 + 7 == 1_234_567
//! }
//!
//! let found = Explorer::new(opens::PROBES).cover(opens)?;
//! assert!(found.inputs.contains(&411_520));
//! # Ok::<(), suitesmith::in_process::Error>(())
//! ```

mod item;
mod layout;
mod restore;

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro::{Span, TokenStream, TokenTree};
use suitesmith_core::{Constant, Version};
use suitesmith_instrument::{InstrumentedCrate, Options, SourceFile};

use self::item::Item;
use self::layout::Layout;

/// The instrumenter asks for an edition only to parse what 2021 removed.
const EDITION: u16 = 2024;

/// Lints that judge the shape of code, which the probes change.
const ALLOWED: &str = "#[allow(
    irrefutable_let_patterns, unreachable_code, unreachable_patterns,
    unused_assignments, unused_braces, unused_mut, unused_parens,
    clippy::all, clippy::nursery, clippy::pedantic, clippy::restriction,
)]";

/// Puts probes into a function, or into every function of an inline module.
///
/// The item behaves as before, and gains a constant `name::PROBES` to search with. A `const fn`,
/// a `macro_rules!` body and test code are left as they are.
///
/// If the dependency has another name, give it: `#[instrument(crate = ::smith)]`.
///
/// A method cannot have that constant beside it, so instrument the module around its `impl`:
///
/// ```compile_fail
/// struct Door;
///
/// impl Door {
///     #[suitesmith::instrument]
///     fn open(&self) {}
/// }
/// ```
#[proc_macro_attribute]
pub fn instrument(arguments: TokenStream, item: TokenStream) -> TokenStream {
    // The instrumenter reads byte offsets, which the compiler's own tokens do not have.
    proc_macro2::fallback::force();
    expand(arguments, item.clone()).unwrap_or_else(|message| {
        let error = code(&format!("::core::compile_error! {{ {message:?} }}"));
        error.into_iter().chain([item]).collect()
    })
}

fn expand(arguments: TokenStream, tokens: TokenStream) -> Result<TokenStream, String> {
    let library = library(arguments)? + "::in_process";
    let item = Item::new(tokens.clone())?;
    let layout = Layout::new(tokens);
    let file = SourceFile {
        path: Span::call_site().file(),
        text: layout.text.clone(),
    };

    // Each item numbers its sites from a base of its own, so that a search records no other.
    let mut hasher = DefaultHasher::new();
    (&file.path, &file.text).hash(&mut hasher);
    let base = hasher.finish() >> 1;
    let options = Options::new(EDITION, "").embedded(&format!("{library}::__runtime"), base);
    let program =
        InstrumentedCrate::new(vec![file], &options).map_err(|error| error.to_string())?;
    if program.table().functions.is_empty() {
        return Err("nothing to instrument: probes cannot go into a `const fn` or a test".into());
    }

    let probed = restore::tokens(&program.render_mapped()[0], &layout)?;
    let constant = code(&format!(
        "/// What a search needs to know of this item's probes.
        #[allow(dead_code, unreachable_pub)]
        pub const PROBES: {library}::Probes = {library}::Probes::__new({base}, {:?});",
        description(&program)?
    ))?;
    Ok([code(ALLOWED)?, item.with_constant(probed, constant)?]
        .into_iter()
        .collect())
}

/// The path of the `suitesmith` crate.
fn library(arguments: TokenStream) -> Result<String, String> {
    match &Vec::from_iter(arguments)[..] {
        [] => Ok("::suitesmith".into()),
        [key, equals, path @ ..]
            if key.to_string() == "crate" && equals.to_string() == "=" && !path.is_empty() =>
        {
            Ok(path.iter().map(TokenTree::to_string).collect())
        }
        _ => Err("the only argument of `instrument` is `crate = ::path`".into()),
    }
}

/// The sites, constants and examples, as JSON.
fn description(program: &InstrumentedCrate) -> Result<String, String> {
    let [constants, examples] = [program.constants(), program.examples()].map(|all| {
        let fits_json = |it: &&Constant| !matches!(it, Constant::Float(n) if !n.is_finite());
        Vec::from_iter(all.iter().filter(fits_json))
    });
    serde_json::to_string(&(Version::<1>, program.table(), constants, examples))
        .map_err(|error| error.to_string())
}

fn code(text: &str) -> Result<TokenStream, String> {
    text.parse::<TokenStream>()
        .map_err(|error| error.to_string())
}
