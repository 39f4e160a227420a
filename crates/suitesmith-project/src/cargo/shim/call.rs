//! A command line of rustc, as Cargo gave it.

use std::path::{Path, PathBuf};
use std::process::{self, Command, Output};
use std::{env, fs, io};

use crate::orders::ORDERS_VARIABLE;

#[derive(Clone)]
pub struct Call {
    /// The wrappers, and then rustc.
    pub programs: Vec<String>,
    pub arguments: Vec<String>,
    pub variables: Vec<(&'static str, String)>,
    /// Variables that it must not inherit.
    pub hidden: Vec<String>,
    pub directory: Option<PathBuf>,
    /// Whether the arguments came in a file, being too many for the system.
    is_long: bool,
}

impl Call {
    pub fn new(mut programs: Vec<String>) -> io::Result<Self> {
        let first_flag = programs.iter().position(|it| it.starts_with(['-', '@']));
        let given = programs.split_off(first_flag.unwrap_or(programs.len()));
        let mut call = Self {
            programs,
            arguments: Vec::new(),
            variables: Vec::new(),
            hidden: Vec::new(),
            directory: None,
            is_long: false,
        };
        for argument in given {
            if let Some(path) = argument.strip_prefix('@') {
                let text = fs::read_to_string(path)?;
                call.arguments.extend(text.lines().map(str::to_owned));
                call.is_long = true;
            } else {
                call.arguments.push(argument);
            }
        }
        Ok(call)
    }

    /// The value of each `--flag value`, `--flag=value`, `-F value` or `-Fvalue`.
    pub fn values(&self, flag: &str) -> Vec<String> {
        self.clone().remove(flag, "")
    }

    /// Takes out each use of `flag` whose value starts with `prefix`, and gives the values.
    pub fn remove(&mut self, flag: &str, prefix: &str) -> Vec<String> {
        let joint = if flag.starts_with("--") { "=" } else { "" };
        let mut values = Vec::new();
        let mut rest = std::mem::take(&mut self.arguments).into_iter().peekable();
        while let Some(argument) = rest.next() {
            let value = match argument.strip_prefix(flag) {
                Some("") => rest.next_if(|it| it.starts_with(prefix)),
                Some(tail) => tail.strip_prefix(joint).map(str::to_owned),
                None => None,
            };
            match value.filter(|it| it.starts_with(prefix)) {
                Some(value) => values.push(value),
                None => self.arguments.push(argument),
            }
        }
        values
    }

    pub fn add(&mut self, arguments: impl IntoIterator<Item = impl Into<String>>) {
        self.arguments.extend(arguments.into_iter().map(Into::into));
    }

    /// The value of `-C name=value`.
    pub fn codegen(&self, name: &str) -> Option<String> {
        let prefix = format!("{name}=");
        let last = self.clone().remove("-C", &prefix).pop()?;
        Some(last[prefix.len()..].to_owned())
    }

    /// The position of the crate's root file. It follows the crate's name and edition.
    pub fn root(&self) -> Option<usize> {
        let name = self.arguments.iter().position(|it| it == "--crate-name")? + 1;
        (name + 1..self.arguments.len()).find(|&at| Path::new(&self.arguments[at]).is_file())
    }

    /// Whether it compiles tests, with or without the standard harness.
    pub fn is_test(&self) -> bool {
        self.arguments.iter().any(|it| it == "--test")
            || self.values("--cfg").iter().any(|it| it == "test")
    }

    /// The file in which rustc tells Cargo what the crate depends on.
    pub fn dep_info(&self) -> PathBuf {
        let folder = self.values("--out-dir").pop().unwrap_or_default();
        let name = self.values("--crate-name").pop().unwrap_or_default();
        let extra = self.codegen("extra-filename").unwrap_or_default();
        Path::new(&folder).join(format!("{name}{extra}.d"))
    }

    pub fn rustc(&self) -> &str {
        self.programs.last().map_or("rustc", String::as_str)
    }

    /// The path of another tool of rustc's toolchain.
    pub fn tool(&self, name: &str) -> String {
        let path = Path::new(self.rustc()).with_file_name(name);
        path.display().to_string()
    }

    /// Runs it, with the standard streams that `prepare` gives it.
    pub fn run(&self, prepare: impl FnOnce(&mut Command)) -> io::Result<Output> {
        let (program, inner) = self
            .programs
            .split_first()
            .ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(inner).envs(self.variables.iter().cloned());
        // The user's wrapper may be another shim.
        command.env_remove(ORDERS_VARIABLE);
        for name in &self.hidden {
            command.env_remove(name);
        }
        if let Some(directory) = &self.directory {
            command.current_dir(directory);
        }
        prepare(&mut command);
        if !self.is_long {
            return command.args(&self.arguments).output();
        }
        let file = env::temp_dir().join(format!("suitesmith-arguments-{}", process::id()));
        fs::write(&file, self.arguments.join("\n"))?;
        let output = command.arg(format!("@{}", file.display())).output();
        fs::remove_file(file)?;
        output
    }
}
