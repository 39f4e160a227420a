//! rustdoc's JSON of the crate under test, and of the crates around it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Builder;
use super::guest::failure;
use super::orders::{DESCRIBED, EXTERNS, Key, Orders, PRIVATE_ITEMS, RECIPE};
use crate::error::{Doing, Error};
use crate::process::tie;

/// A crate that a test can name.
pub(crate) struct Extern {
    /// What the package calls it.
    pub name: String,
    pub recipe: Recipe,
}

/// How rustdoc can describe a dependency, as the shim noted when Cargo built it.
pub(crate) struct Recipe {
    orders: Orders,
    file: PathBuf,
}

impl Builder {
    /// Has rustdoc describe the untouched crate in `folder`, and gives the file.
    pub fn describe(&self, folder: &Path, with_private: bool) -> Result<PathBuf, Error> {
        let root = &self.host()?.src_path;
        // Places in the description are then named as rustc names them.
        let root = root
            .strip_prefix(&self.package.workspace_root)
            .unwrap_or(root);
        let flags = Vec::from_iter(with_private.then(|| PRIVATE_ITEMS.to_owned()));
        self.run_rustdoc(root.as_ref(), &self.host_name()?, folder, flags)
    }

    /// The same for a crate of ours that uses the library.
    pub fn describe_guest(&self, root: &Path, name: &str, folder: &Path) -> Result<PathBuf, Error> {
        self.run_rustdoc(root, name, folder, self.library_flags(None, folder)?)
    }

    fn run_rustdoc(
        &self,
        root: &Path,
        name: &str,
        folder: &Path,
        flags: Vec<String>,
    ) -> Result<PathBuf, Error> {
        let mut orders = Orders::default();
        orders.add(Key::Guest, root.display());
        orders.add(Key::GuestTool, "rustdoc");
        orders.add_all(Key::GuestFlag, flags);
        orders.add(Key::GuestFlag, format!("--crate-name={name}"));
        orders.add(Key::GuestFlag, format!("--out-dir={}", folder.display()));
        let output = self.run("test", &[&self.host_flag(), "--no-run"], None, orders)?;
        if !output.is_success {
            return Err(failure("the documentation", &output));
        }
        Ok(folder.join(name).with_extension("json"))
    }
}

impl Extern {
    /// Those of the crate that has this description.
    pub fn all(description: &Path) -> Result<Vec<Self>, Error> {
        let file = description.with_file_name(EXTERNS);
        let read = |line: &str| {
            let (name, path) = line.split_once('=')?;
            Some(Self {
                name: name.rsplit(':').next()?.to_owned(),
                recipe: Recipe::of(Path::new(path))?,
            })
        };
        let text = fs::read_to_string(&file).doing("read", &file)?;
        Ok(text.lines().filter_map(read).collect())
    }
}

impl Recipe {
    /// That of a compiled library. Those of the toolchain have none.
    pub fn of(library: &Path) -> Option<Self> {
        let stem = library.file_stem()?.to_str()?.strip_prefix("lib")?;
        let file = library.with_file_name(stem).with_extension(RECIPE);
        let orders = Orders::decode(&fs::read_to_string(&file).ok()?);
        Some(Self { orders, file })
    }

    /// What the crate calls itself.
    pub fn crate_name(&self) -> &str {
        let mut flags = self.orders.all(Key::GuestFlag);
        flags
            .find(|it| *it == "--crate-name")
            .and_then(|_| flags.next())
            .unwrap_or_default()
    }

    pub fn features(&self) -> Vec<String> {
        let flags = self.orders.all(Key::GuestFlag);
        let names = flags.filter_map(|it| it.strip_prefix("feature=\"")?.strip_suffix('"'));
        names.map(str::to_owned).collect()
    }

    /// Runs rustdoc, unless it has run since the crate was built, and gives the JSON.
    pub fn describe(&self) -> Result<Vec<u8>, Error> {
        let folder = self.file.with_extension(DESCRIBED);
        if !folder.exists() {
            let unfinished = self.file.with_extension("describing");
            let output = self.command(&unfinished).output().doing("run", "rustdoc")?;
            if !output.status.success() {
                return Err(Error::Compile {
                    what: "the documentation of a dependency",
                    output: String::from_utf8_lossy(&output.stderr).into_owned(),
                });
            }
            fs::rename(unfinished, &folder).doing("create", &folder)?;
        }
        let file = folder.join(self.crate_name()).with_extension("json");
        fs::read(&file).doing("read", &file)
    }

    fn command(&self, folder: &Path) -> Command {
        let orders = &self.orders;
        let mut command = Command::new(orders.get(Key::Rustdoc).unwrap_or("rustdoc"));
        command
            .args(orders.all(Key::GuestFlag))
            .arg("--out-dir")
            .arg(folder);
        command.current_dir(orders.get(Key::Workspace).unwrap_or("."));
        command.envs(
            orders
                .all(Key::Variable)
                .filter_map(|it| it.split_once('=')),
        );
        command.env("RUSTC_BOOTSTRAP", "1").stdin(Stdio::null());
        tie(&mut command);
        command
    }
}
