//! Small items that tests call. The worker has them all, and a file of tests those that it uses.
//!
//! The other files here are no modules, and hold one item each. They are copied out as they stand, so they name everything
//! by its whole path and suit every edition.

macro_rules! helpers {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!($name, ".rs")))),*] };
}

/// The name of each, and its source.
pub const HELPERS: &[(&str, &str)] = helpers![
    "fits",
    "hash_of",
    "has_debug_text",
    "block_on",
    "script",
    "calls",
    "scratch",
    "scratch_new",
    "scratch_drop",
    "scratch_root",
    "scratch_path",
    "scratch_file",
    "scratch_folder",
    "scratch_link",
    "scratch_files",
    "claim",
    "claims_of",
    "bounds",
    "by_next",
    "after",
    "nth_and_next",
    "folded",
    "from_both_ends",
    "stays_ended",
    "same_items",
    "changed",
];
