//! What becomes of one crate that Cargo wants compiled.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, fs};

use crate::call::Call;
use crate::describe;
use crate::orders::{GUEST_VARIABLE, Key, NOTE, Orders, RUNTIME, swap_variable};

pub fn compile(orders: &Orders, mut call: Call) -> io::Result<ExitStatus> {
    let wrapper = orders.all(Key::Wrapper).map(str::to_owned);
    call.programs.splice(..0, wrapper);
    // Cargo's questions about the compiler, and a build script's own trials, name no crate.
    let (Ok(crate_name), Some(root)) = (env::var("CARGO_CRATE_NAME"), call.root()) else {
        return run(&call);
    };
    let package = format!(
        "{}@{}",
        variable("CARGO_PKG_NAME"),
        variable("CARGO_PKG_VERSION")
    );
    if let (true, Some(stand_in)) = (orders.holds(Key::Spare, &package), orders.get(Key::StandIn)) {
        call.arguments[root] = stand_in.to_owned();
        return run(&call);
    }
    // Whatever links the instrumented library needs the runtime too.
    call.add(runtime_search_path(orders));

    // Nothing can link a `dylib` that has a copy of `std` inside.
    if call.values("--crate-type") == ["dylib"] {
        call.add(["-Cprefer-dynamic"]);
    }

    let folder = variable("CARGO_MANIFEST_DIR");
    let is_for_host = orders.get(Key::Target).is_some() && call.values("--target").is_empty();
    let is_tool = is_for_host && orders.get(Key::SwapsTools).is_none()
        || crate_name.starts_with("build_script_");
    // A test may run Cargo in the copy, which must get the same build.
    let is_own = orders.holds(Key::Package, &folder) || orders.holds(Key::Home, &folder);
    let status = if !is_tool && is_own {
        compile_own(orders, call.clone(), root)?
    } else if !is_tool && orders.holds(Key::Member, &folder) {
        compile_member(&call, true)?
    } else {
        run(&call)?
    };
    if status.success() && call.values("--crate-type").iter().any(|it| it != "bin") {
        describe::write_recipe(orders, call, root)?;
    }
    Ok(status)
}

/// Compiles a crate of the package under test.
fn compile_own(orders: &Orders, mut call: Call, root: usize) -> io::Result<ExitStatus> {
    let root_file = fs::canonicalize(&call.arguments[root])?;
    if orders.holds(Key::Skipped, &root_file.to_string_lossy()) {
        leave_stale(&call)?;
        return Ok(ExitStatus::default());
    }
    if let (true, Some(guest)) = (call.is_test(), orders.get(Key::Guest)) {
        leave_stale(&call)?;
        match orders.get(Key::GuestOverlay) {
            Some(overlay) => enter(orders, overlay, &mut call, root)?,
            None => call.arguments[root] = guest.to_owned(),
        }
        return run(&as_guest(orders, call, root)?);
    }
    let Some(overlay) = orders.get(Key::Overlay) else {
        return compile_member(&call, true);
    };
    enter(orders, overlay, &mut call, root)?;
    // Errors, panics and backtraces then name the user's own files.
    call.remove("--remap-path-prefix", "");
    call.add([format!("--remap-path-prefix={overlay}=/")]);
    link_runtime(orders, &mut call);
    compile_member(&call, false)
}

/// Has rustc run in an overlay.
fn enter(orders: &Orders, overlay: &str, call: &mut Call, root: usize) -> io::Result<()> {
    let mirrored = |path: &str| format!("{overlay}{path}");
    if Path::new(&call.arguments[root]).is_absolute() {
        let root_file = fs::canonicalize(&call.arguments[root])?;
        call.arguments[root] = mirrored(&root_file.to_string_lossy());
    }
    call.directory = orders.get(Key::Workspace).map(mirrored).map(PathBuf::from);
    Ok(())
}

/// Compiles a crate whose sources may be swapped now or later, and has Cargo watch for that.
fn compile_member(call: &Call, is_plain: bool) -> io::Result<ExitStatus> {
    let status = run(call)?;
    if !status.success() {
        return Ok(status);
    }
    if is_plain || call.is_test() {
        write_note(call)?;
    }
    let mut watched = vec![swap_variable(&variable("CARGO_PKG_NAME"))];
    watched.extend(call.is_test().then(|| GUEST_VARIABLE.to_owned()));
    let mut dep_info = fs::File::options().append(true).open(call.dep_info())?;
    for name in watched {
        match env::var(&name) {
            Ok(value) => writeln!(dep_info, "# env-dep:{name}={value}")?,
            Err(_) => writeln!(dep_info, "# env-dep:{name}")?,
        }
    }
    Ok(status)
}

/// Makes sure that Cargo asks for this crate again, since it was not compiled.
fn leave_stale(call: &Call) -> io::Result<()> {
    fs::write(call.dep_info(), "# env-dep:SUITESMITH_NEVER_SET=set\n")
}

fn link_runtime(orders: &Orders, call: &mut Call) {
    let Some(runtime) = orders.get(Key::Runtime) else {
        return;
    };
    // Probes are slow until they are inlined. Optimising must not switch assertions off, and
    // whatever Cargo says of them comes later and wins.
    if call.codegen("opt-level").is_none() {
        let defaults = ["-Copt-level=1", "-Cdebug-assertions=on"];
        call.arguments.splice(..0, defaults.map(str::to_owned));
    }
    call.remove("--cap-lints", "");
    call.add([
        "--cap-lints=allow".into(),
        format!("--extern={RUNTIME}={runtime}"),
    ]);
    call.add(orders.all(Key::SwapFlag));
    call.variables.extend(home_variables(orders));
    call.hidden
        .extend(orders.all(Key::Hidden).map(str::to_owned));
}

/// Turns the call for a crate's unit tests into that for a crate of ours. It keeps the
/// dependencies, features, lints, target and linker.
fn as_guest(orders: &Orders, mut call: Call, root: usize) -> io::Result<Call> {
    let root = call.arguments[root].clone();
    let flags: Vec<&str> = orders.all(Key::GuestFlag).collect();
    call.arguments.retain(|it| it != "--test");
    for flag in ["--crate-name", "--out-dir", "--emit", "--cap-lints"] {
        call.remove(flag, "");
    }
    // A crate brings its native libraries to whatever links it.
    if orders.get(Key::GuestOverlay).is_none() {
        call.remove("-l", "");
    }
    if flags.iter().any(|it| it.starts_with("--edition")) {
        call.remove("--edition", "");
    }
    call.remove("-C", "extra-filename=");
    call.remove("--remap-path-prefix", "");
    let cfgs = call.remove("--cfg", "").into_iter();
    call.add(
        cfgs.filter(|it| it != "test")
            .map(|it| format!("--cfg={it}")),
    );
    // The library may depend on an older release of itself, by the same name.
    for library in flags.iter().filter_map(|it| it.strip_prefix("--extern=")) {
        call.remove(
            "--extern",
            library.split_inclusive('=').next().unwrap_or(library),
        );
    }
    call.add(flags);
    link_runtime(orders, &mut call);

    // The user's wrapper is left out, as a cache gains nothing from a guest.
    let program = match orders.get(Key::GuestTool) {
        Some("rustdoc") => return describe::guest(orders, call, root),
        Some(tool) if is_installed(&call.tool(tool)) => call.tool(tool),
        _ => call.rustc().to_owned(),
    };
    call.programs = vec![program];
    Ok(call)
}

fn is_installed(tool: &str) -> bool {
    let output = Command::new(tool).arg("--version").output();
    output.is_ok_and(|it| it.status.success())
}

/// Cargo passes a note on with its target, and does so again when nothing needs building.
fn write_note(call: &Call) -> io::Result<()> {
    let (form, cfg) = if call.arguments.iter().any(|it| it == "--test") {
        ("libtest", Vec::new())
    } else if call.is_test() {
        ("custom", Vec::new())
    } else {
        let mut question = call.clone();
        question.add(["--print=cfg"]);
        ("code", question.run(|_| {})?.stdout)
    };
    let fields = [
        NOTE,
        form,
        call.rustc(),
        &call.values("--target").concat(),
        &String::from_utf8_lossy(&cfg),
        &fs::read_to_string(call.dep_info())?,
    ];
    let escaped = |character: char| match character {
        '"' | '\\' | ..' ' => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    let message: String = fields.join("\0").chars().map(escaped).collect();
    let rest = r#""level":"note","code":null,"spans":[],"children":[],"rendered":"""#;
    writeln!(io::stderr(), r#"{{"message":"{message}",{rest}}}"#)
}

pub fn runtime_search_path(orders: &Orders) -> Option<String> {
    let folder = Path::new(orders.get(Key::Runtime)?).parent()?;
    Some(format!("-Ldependency={}", folder.display()))
}

/// Has `env!` name the copy of the package, in which tests run.
pub fn home_variables(orders: &Orders) -> Vec<(&'static str, String)> {
    let folder = variable("CARGO_MANIFEST_DIR");
    let mut homes = orders.all(Key::Package).zip(orders.all(Key::Home));
    let own = homes.find(|(real, home)| folder == *real || folder == *home);
    own.map_or_else(Vec::new, |(_, home)| {
        vec![
            ("CARGO_MANIFEST_DIR", home.to_owned()),
            ("CARGO_MANIFEST_PATH", format!("{home}/Cargo.toml")),
        ]
    })
}

fn run(call: &Call) -> io::Result<ExitStatus> {
    let inherit = |command: &mut Command| {
        command.stdin(Stdio::inherit());
        command.stdout(Stdio::inherit());
        command.stderr(Stdio::inherit());
    };
    Ok(call.run(inherit)?.status)
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
