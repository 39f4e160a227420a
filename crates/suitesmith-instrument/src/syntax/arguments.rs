//! The arguments of the standard macros.

use syn::parse::ParseStream;
use syn::{Expr, Macro, Pat, Token};

use super::{Cfg, macro_name};

/// What a standard macro does with its arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Call {
    /// Panics unless the first holds. The rest are a message.
    Assert,
    /// Compares the first two. The rest are a message.
    AssertPair,
    /// Returns an error unless the first holds, as anyhow's, eyre's and snafu's do.
    Ensure,
    /// Panics with a message.
    Panic,
    /// The first string literal is a format string.
    Format,
    Matches,
    Try,
    Vec,
}

pub(crate) struct Arguments {
    pub call: Call,
    pub values: Vec<Expr>,
    /// That of `matches!`, and its guard.
    pub pattern: Option<(Pat, Option<Expr>)>,
}

impl Arguments {
    /// `None` for any other macro, which might print its tokens or match on them.
    pub(crate) fn parse(invocation: &Macro, cfg: &Cfg) -> Option<Self> {
        let call = match macro_name(invocation).as_str() {
            "assert" | "debug_assert" => Call::Assert,
            "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => Call::AssertPair,
            "panic" | "unreachable" | "unimplemented" | "todo" => Call::Panic,
            "format" | "format_args" | "write" | "writeln" | "print" | "println" | "eprint"
            | "eprintln" => Call::Format,
            "ensure" => Call::Ensure,
            "matches" => Call::Matches,
            "try" => Call::Try,
            "vec" => Call::Vec,
            _ => return None,
        };
        let mut arguments = invocation
            .parse_body_with(|input: ParseStream| Self::read(call, input))
            .ok()?;
        arguments
            .values
            .iter_mut()
            .for_each(|value| cfg.prune_expr(value));
        // Without a message, the error would quote the probes.
        (call != Call::Ensure || arguments.values.len() > 1).then_some(arguments)
    }

    fn read(call: Call, input: ParseStream) -> syn::Result<Self> {
        let mut arguments = Self {
            call,
            values: Vec::new(),
            pattern: None,
        };
        while !input.is_empty() {
            if call == Call::Matches && !arguments.values.is_empty() {
                let pattern = Pat::parse_multi_with_leading_vert(input)?;
                let guard = input
                    .parse::<Option<Token![if]>>()?
                    .map(|_| input.parse())
                    .transpose()?;
                arguments.pattern = Some((pattern, guard));
            } else {
                arguments.values.push(input.parse()?);
            }
            if !input.is_empty() && input.parse::<Option<Token![;]>>()?.is_none() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(arguments)
    }
}
