//! The arguments of the macros that put in probes.

use proc_macro::{TokenStream, TokenTree};

pub(crate) struct Settings {
    /// The path of the module `suitesmith::in_process`.
    pub library: String,
    /// The name of the constant, if it is not the usual one.
    pub probes: Option<String>,
    /// The path of a crate's root file.
    pub root: Option<String>,
    /// The files of a crate that get no probes.
    pub skipped: Vec<String>,
}

impl Settings {
    pub(crate) fn new(arguments: TokenStream) -> Result<Self, String> {
        let mut settings = Self {
            library: "::suitesmith::in_process".into(),
            probes: None,
            root: None,
            skipped: Vec::new(),
        };
        let words = Vec::from_iter(arguments.into_iter().map(|it: TokenTree| it.to_string()));
        let words = Vec::from_iter(words.iter().map(String::as_str));
        for argument in words.split(|word| *word == ",") {
            match argument {
                [] => {}
                ["crate", "=", path @ ..] if !path.is_empty() => {
                    settings.library = path.concat() + "::in_process";
                }
                ["probes", "=", name] => settings.probes = Some((*name).into()),
                ["skip", "=", text] if let Ok(path) = syn::parse_str::<syn::LitStr>(text) => {
                    settings.skipped.push(path.value());
                }
                [text] if let Ok(path) = syn::parse_str::<syn::LitStr>(text) => {
                    settings.root = Some(path.value());
                }
                _ => {
                    return Err(
                        r#"expected `crate = ::path`, `probes = NAME` or `skip = "file"`"#.into(),
                    );
                }
            }
        }
        Ok(settings)
    }
}
