//! From text to the compiler's tokens.

use proc_macro::TokenStream;

pub(crate) fn code(text: &str) -> Result<TokenStream, String> {
    text.parse::<TokenStream>()
        .map_err(|error| error.to_string())
}

pub(crate) fn error(message: &str) -> TokenStream {
    code(&format!("::core::compile_error! {{ {message:?} }}")).unwrap_or_default()
}
