//! proptest's prelude, with a [`proptest!`] that goes on to search.
//!
//! Change one line of a property test:
//!
//! ```
//! use suitesmith::guided::*; // was `use proptest::prelude::*;`
//!
//! proptest!(|(text in "[a-z]*", count: u8)| {
//!     prop_assert_eq!(text.repeat(count.into()).len(), text.len() * usize::from(count));
//! });
//! ```
//!
//! The test first runs as it did. Where [`instrument_crate!`](crate::instrument_crate) has put
//! probes into the crate, it then runs 20 guided cases for each of its plain ones.

mod macros;
mod one_of;
mod property;
mod text;

pub use proptest::prelude::*;

#[doc(inline)]
pub use crate::{__guided_prop_oneof as prop_oneof, __guided_proptest as proptest};

/// What the macros expand to. It changes together with them.
#[doc(hidden)]
pub mod __support {
    pub use std::eprintln;

    pub use proptest::arbitrary::any;
    pub use proptest::strategy::Strategy;
    pub use proptest::test_runner::Config;

    pub use super::one_of::OneOf;
    pub use super::property::Property;
    pub use super::text::{Argument, Unchanged};

    /// `instrument_crate!` defines the same name at the crate's root, which then hides this one.
    pub mod unprobed {
        pub const __SUITESMITH_PROBES: Option<crate::in_process::Probes> = None;
    }
}
