//! Probes and derived inputs, for search in your own process. Use them through the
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

mod attribute;
mod derive;
mod description;
mod item;
mod layout;
mod restore;
mod settings;
mod tokens;
mod whole;

use proc_macro::TokenStream;

/// Puts probes into a function, or into every function of an inline module.
///
/// The item behaves as before, and gains a constant `name::PROBES` to search with. A `const fn`,
/// a `macro_rules!` body and test code are left as they are.
///
/// If the dependency has another name, give it: `#[instrument(crate = ::smith)]`. If a module has
/// the function's name, name the constant: `#[instrument(probes = PARSE)]` defines `PARSE` beside
/// the function.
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
    attribute::expand(arguments, item.clone())
        .unwrap_or_else(|message| [tokens::error(&message), item].into_iter().collect())
}

/// Compiles the package's library into this test, with probes in all of its files.
///
/// It goes at the top of a file in `tests/`, and defines the constant `PROBES` there. The library's
/// items are then those of the test's crate, private ones and unit tests too.
///
/// ```text
/// extern crate self as my_crate;
/// suitesmith::instrument_crate!();
/// ```
///
/// The root is `src/lib.rs`, or else `src/main.rs`. Give another as the first argument. `crate =`
/// and `probes =` may follow, as for [`macro@instrument`], and so may any number of
/// `skip = "src/file.rs"`, for files that are to get no probes.
#[proc_macro]
pub fn instrument_crate(arguments: TokenStream) -> TokenStream {
    proc_macro2::fallback::force();
    whole::expand(arguments).unwrap_or_else(|message| tokens::error(&message))
}

/// Lets a search make the values of a struct or an enum, whose fields must be inputs too.
///
/// | Attribute | On | Keeps |
/// |---|---|---|
/// | `#[input(range = 1..=12)]` | a number or `char` field | the values in the range |
/// | `#[input(filter = is_valid)]` | a field, or the type | the values for which a `Fn(&T) -> bool` is true |
/// | `#[input(crate = ::smith)]` | the type | |
///
/// ```
/// use suitesmith::in_process::{Explorer, Input};
///
/// #[derive(Debug, Input)]
/// #[input(filter = |date| date.month != 2 || date.day <= 29)]
/// struct Date {
///     #[input(range = 1..=12)]
///     month: u8,
///     #[input(range = 1..=31)]
///     day: u8,
/// }
///
/// #[suitesmith::instrument]
/// fn is_workday(date: &Date) -> bool {
///     (date.month, date.day) != (12, 25)
/// }
///
/// let broken = Explorer::new(is_workday::PROBES).falsify(|date| is_workday(&date))?;
/// assert_eq!(broken.unwrap().input.day, 25);
/// # Ok::<(), suitesmith::in_process::Error>(())
/// ```
#[proc_macro_derive(Input, attributes(input))]
pub fn derive_input(item: TokenStream) -> TokenStream {
    // An earlier expansion may have forced the fallback, which forgets where tokens are from.
    proc_macro2::fallback::unforce();
    let expanded = syn::parse(item).and_then(derive::expand);
    expanded
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
