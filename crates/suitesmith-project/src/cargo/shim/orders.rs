//! What we tell the shim, and what it tells us. Both sides compile this file.

// Each side uses its own half.
#![allow(dead_code)]

/// Names the file that holds the [`Orders`].
pub const ORDERS_VARIABLE: &str = "SUITESMITH_ORDERS";
/// Is set while a guest is built, so that Cargo does not find the real unit tests fresh.
pub const GUEST_VARIABLE: &str = "SUITESMITH_GUEST";
/// The shim's file name when it stands in for a target runner.
pub const RUNNER: &str = "suitesmith-runner";
/// Its file name when it stands in for rustdoc.
pub const RUSTDOC: &str = "suitesmith-rustdoc";
/// The name by which probes know the runtime.
pub const RUNTIME: &str = "__suitesmith";
/// The one flag of a guest's that is rustdoc's alone.
pub const PRIVATE_ITEMS: &str = "--document-private-items";
/// The extension of the file, beside a library's dep-info, that says how rustdoc can describe it.
/// It holds [`Orders`].
pub const RECIPE: &str = "recipe";
/// The extension of the folder there for that description.
pub const DESCRIBED: &str = "described";
/// The file beside a guest's description that holds each of its `--extern`s on a line.
pub const EXTERNS: &str = "externs";
/// Starts the note on a crate that was compiled. Then follow, each after a zero byte: its form
/// (`code`, `libtest` or `custom`), rustc, the target, what `--print cfg` says, and the dep-info.
pub const NOTE: &str = "suitesmith-unit";

/// Holds a digest of the sources that replace a package's own. Cargo rebuilds when it changes.
pub fn swap_variable(package: &str) -> String {
    format!("SUITESMITH_SWAP_{}", package.replace('-', "_"))
}

/// What a value of the orders means. A key may have several values.
#[derive(Debug, Clone, Copy)]
pub enum Key {
    /// The user's own wrapper of rustc.
    Wrapper,
    /// The user's own rustdoc.
    Rustdoc,
    /// The `--target` of the build, if it has one.
    Target,
    /// The folder of a workspace member.
    Member,
    /// The folder of a package under test.
    Package,
    /// `NAME@VERSION` of a dependency that nothing uses.
    Spare,
    /// The file that is compiled in place of a spare crate.
    StandIn,
    /// The root file of a target that is not to be compiled.
    Skipped,
    /// The folder for records of launches.
    Launches,
    /// The folder for compiled doctests.
    Doctests,
    /// A folder that looks like `/`, but for the swapped sources.
    Overlay,
    /// The folder from which Cargo has the crate compiled.
    Workspace,
    /// The rlib of the runtime.
    Runtime,
    /// The `CARGO_MANIFEST_DIR` of swapped crates: one for each package, in their order.
    Home,
    /// Whether crates are swapped also where the compiler or a build script is to run them.
    SwapsTools,
    /// One more argument for swapped crates.
    SwapFlag,
    /// The root file of the guest, which is compiled in place of a crate's unit tests.
    Guest,
    /// The tool that compiles the guest, if that is not rustc.
    GuestTool,
    /// One more argument for the guest.
    GuestFlag,
    /// An overlay, if the guest is the crate itself as that shows it.
    GuestOverlay,
    /// A variable that swapped crates must not see.
    Hidden,
    /// In a recipe, `NAME=VALUE` of a variable that the crate reads.
    Variable,
}

#[derive(Debug, Clone, Default)]
pub struct Orders(Vec<(String, String)>);

impl Orders {
    pub fn add(&mut self, key: Key, value: impl ToString) {
        self.0.push((format!("{key:?}"), value.to_string()));
    }

    pub fn add_all(&mut self, key: Key, values: impl IntoIterator<Item = impl ToString>) {
        for value in values {
            self.add(key, value);
        }
    }

    pub fn all(&self, key: Key) -> impl Iterator<Item = &str> {
        let name = format!("{key:?}");
        let entries = self.0.iter().filter(move |(own, _)| *own == name);
        entries.map(|(_, value)| value.as_str())
    }

    pub fn get(&self, key: Key) -> Option<&str> {
        self.all(key).next()
    }

    pub fn holds(&self, key: Key, value: &str) -> bool {
        self.all(key).any(|own| own == value)
    }

    pub fn encode(&self) -> String {
        let entries = self.0.iter();
        entries.map(|(key, it)| format!("{key}={it}\0")).collect()
    }

    pub fn decode(text: &str) -> Self {
        let entries = text.split('\0').filter_map(|entry| entry.split_once('='));
        Self(entries.map(|(key, it)| (key.into(), it.into())).collect())
    }
}
