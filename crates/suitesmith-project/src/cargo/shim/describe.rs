//! Turns a call of rustc into one of rustdoc, which writes the crate's API as JSON.

use std::path::Path;
use std::{env, fs, io};

use crate::call::Call;
use crate::orders::{DESCRIBED, EXTERNS, Key, Orders, PRIVATE_ITEMS, RECIPE};

/// The flags that decide what a crate contains, and that rustdoc shares with rustc.
const SHARED_FLAGS: &[&str] = &[
    "--cfg",
    "--crate-name",
    "--edition",
    "--error-format",
    "--extern",
    "--sysroot",
    "--target",
    "-L",
];

/// Describes a guest, and lists the crates that it can name.
pub fn guest(orders: &Orders, mut call: Call, root: String) -> io::Result<Call> {
    let folder = call.values("--out-dir").concat();
    fs::create_dir_all(&folder)?;
    fs::write(
        Path::new(&folder).join(EXTERNS),
        call.values("--extern").join("\n"),
    )?;
    call.arguments = arguments(&call, root);
    call.add(["--out-dir", &folder]);
    call.programs = vec![rustdoc(orders, &call)];
    call.variables.push(("RUSTC_BOOTSTRAP", "1".to_owned()));
    Ok(call)
}

/// Notes how to describe a library that has just been compiled. Few are ever needed, and which
/// is known only later.
pub fn write_recipe(orders: &Orders, call: Call, root: usize) -> io::Result<()> {
    let dep_info = call.dep_info();
    let mut recipe = Orders::default();
    recipe.add(Key::Rustdoc, rustdoc(orders, &call));
    recipe.add(Key::Workspace, env::current_dir()?.display());
    recipe.add_all(
        Key::GuestFlag,
        arguments(&call, call.arguments[root].clone()),
    );
    let text = fs::read_to_string(&dep_info).unwrap_or_default();
    let read = text
        .lines()
        .filter_map(|it| it.strip_prefix("# env-dep:")?.split('=').next());
    for name in read.chain(["CARGO_MANIFEST_DIR"]) {
        recipe.add_all(
            Key::Variable,
            env::var(name).map(|it| format!("{name}={it}")),
        );
    }
    // There may be none.
    let _ = fs::remove_dir_all(dep_info.with_extension(DESCRIBED));
    fs::write(dep_info.with_extension(RECIPE), recipe.encode())
}

fn rustdoc(orders: &Orders, call: &Call) -> String {
    let configured = orders.get(Key::Rustdoc).map(str::to_owned);
    configured.unwrap_or_else(|| call.tool("rustdoc"))
}

fn arguments(call: &Call, root: String) -> Vec<String> {
    let mut arguments = vec![root];
    let private = call.arguments.iter().find(|it| *it == PRIVATE_ITEMS);
    arguments.extend(private.cloned());
    for flag in SHARED_FLAGS {
        for value in call.values(flag) {
            arguments.extend([(*flag).to_owned(), value]);
        }
    }
    for name in ["target-cpu", "target-feature"] {
        let values = call.clone().remove("-C", name).into_iter();
        arguments.extend(values.map(|it| format!("-C{it}")));
    }
    let own = [
        "--crate-type=lib",
        "--cap-lints=allow",
        "-Zunstable-options",
        "--output-format=json",
    ];
    arguments.extend(own.map(str::to_owned));
    arguments
}
