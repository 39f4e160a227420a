use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

/// A workspace `w` with a file in each of two folders, and a folder `outside` beside it.
struct Fixture(tempfile::TempDir);

impl Fixture {
    fn new() -> Self {
        let fixture = Self(tempfile::tempdir().unwrap());
        for file in ["w/a/one", "w/b/two", "outside/three"] {
            crate::write_atomically(&fixture.path(file), file).unwrap();
        }
        fixture
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn copy(&self) -> Tree {
        let (workspace, target) = (self.path("w"), self.path("w/target"));
        fs::create_dir_all(&target).unwrap();
        let folders = Folders {
            workspace: &workspace,
            packages: &[&workspace],
            notes_reads: false,
            builds: [&target; 2],
            outputs: &[],
            scratch: &[],
        };
        Tree::copy(folders, &target.join("tree"), false).unwrap()
    }
}

#[test]
fn every_kind_of_link_leads_into_the_copy() {
    let fixture = Fixture::new();
    let climb = format!("{}{}", "../".repeat(40), fixture.path("w/b").display());
    let links = [
        ("relative", PathBuf::from("../b"), "two"),
        ("absolute", fixture.path("w/b"), "two"),
        ("chained", PathBuf::from("absolute"), "two"),
        ("over-the-top", PathBuf::from(climb), "two"),
        ("relative-out", PathBuf::from("../../outside"), "three"),
        ("absolute-out", fixture.path("outside"), "three"),
        ("above", PathBuf::from("../.."), "outside/three"),
    ];
    for (name, target, _) in &links {
        symlink(target, fixture.path("w/a").join(name)).unwrap();
    }
    let tree = fixture.copy();
    for (name, _, file) in links {
        let reached = tree.place(&fixture.path("w/a")).join(name).join(file);
        assert!(
            reached.canonicalize().unwrap().starts_with(tree.root()),
            "{name}"
        );
    }
}

#[test]
fn a_link_to_nothing_cannot_create_a_real_file() {
    let fixture = Fixture::new();
    symlink(fixture.path("outside/new"), fixture.path("w/dangling")).unwrap();
    let tree = fixture.copy();
    let _ = fs::write(tree.place(&fixture.path("w")).join("dangling"), "");
    assert!(!fixture.path("outside/new").exists());
}

#[test]
fn every_kind_of_change_is_seen_and_undone() {
    let changes: [fn(&Path) -> std::io::Result<()>; 6] = [
        |w| fs::write(w.join("a/one"), "w/a/ONE"),
        |w| fs::remove_file(w.join("a/one")),
        |w| fs::create_dir_all(w.join("a/new/deep")),
        |w| fs::set_permissions(w.join("a/one"), fs::Permissions::from_mode(0o000)),
        |w| fs::remove_dir_all(w.join("a")).and_then(|()| fs::rename(w.join("b"), w.join("a"))),
        |w| fs::remove_dir_all(w),
    ];
    for is_watched in [true, false] {
        let fixture = Fixture::new();
        let old = std::time::UNIX_EPOCH;
        fs::File::open(fixture.path("w/a/one"))
            .unwrap()
            .set_modified(old)
            .unwrap();
        let tree = fixture.copy();
        let copy = tree.place(&fixture.path("w"));
        for (number, change) in changes.iter().enumerate() {
            if !is_watched {
                tree.state().watcher = None;
            }
            assert_eq!(fs::read_to_string(copy.join("a/one")).unwrap(), "w/a/one");
            assert_eq!(fs::read_dir(copy.join("a")).unwrap().count(), 1);
            assert!(!tree.is_changed(), "before {number}");
            change(&copy).unwrap();
            assert!(tree.is_changed(), "after {number}");
            tree.restore().unwrap();
        }
        assert!(copy.join("b/two").exists());
    }
}
