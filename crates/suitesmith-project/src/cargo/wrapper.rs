//! A program of its own, which Cargo calls in place of rustc. It notes the call and passes it on.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs, io};

fn main() -> io::Result<ExitCode> {
    let mut call: Vec<String> = env::args().skip(1).collect();
    // For a member of the workspace, Cargo may have us call ourselves.
    if call.first() == env::args().next().as_ref() {
        call.remove(0);
    }
    let variable = |name| env::var(name).unwrap_or_default();
    let package = variable("CARGO_PKG_NAME") + "@" + &variable("CARGO_PKG_VERSION");
    let is_spare = variable("SUITESMITH_SPARE").split(' ').any(|it| it == package);
    if let (true, Some(root)) = (is_spare, call.iter_mut().find(|it| it.ends_with(".rs"))) {
        *root = variable("SUITESMITH_STAND_IN");
    }
    let name = call.iter().skip_while(|it| *it != "--crate-name").nth(1);
    let hash = call.iter().find_map(|it| it.strip_prefix("metadata="));
    if let (Some(name), Some(hash), Ok(folder)) = (name, hash, env::var("SUITESMITH_CALLS")) {
        // What Cargo inherited, a repeat of the call will inherit too. It may hold secrets.
        let inherited = variable("SUITESMITH_INHERITED");
        let variables = env::vars_os()
            .filter(|(name, _)| !inherited.split('=').any(|other| name == other))
            .map(|(name, value)| format!("{}={}", name.display(), value.display()));
        let mut fields = vec![env::current_dir()?.display().to_string()];
        fields.extend(variables);
        fields.push(String::new());
        fields.extend(call.iter().cloned());
        let file = format!("{name}-{hash}");
        fs::write(Path::new(&folder).join(&file), fields.join("\0"))?;
        // Cargo reports a note with its target, and reports it again when nothing needs building.
        let rest = r#""level":"note","code":null,"spans":[],"children":[],"rendered":"""#;
        eprintln!(r#"{{"message":"suitesmith-call {file}",{rest}}}"#);
    }
    let status = Command::new(&call[0]).args(&call[1..]).status()?;
    Ok(ExitCode::from(status.code().map_or(1, |code| code as u8)))
}
