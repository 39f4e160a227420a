//! Paths into a scratch folder of the test's own, and the files there.

use super::Constructor;
use crate::library::Library;
use crate::model::{Call, Model, Observer, Role};
use crate::syntax::{Expr, Head, Name, Ty};

const FILES: &[&str] = &["a.txt", "b", "dir/c", "dir/sub/.d"];
const FOLDERS: &[&str] = &["dir", "dir/sub", "empty"];
const LINKS: &[&str] = &["link", "dir/link"];

pub struct Files;

impl Constructor for Files {
    fn calls(&self, ty: &Ty, model: &Model) -> Option<Vec<Call>> {
        let path = Ty::std("path::PathBuf", []);
        match ty
            .path()
            .filter(|_| model.library.surroundings.has_scratch)?
        {
            "std::path::PathBuf" => Some(paths(&path, &model.library)),
            "std::fs::File" => Some(["open", "create"].map(|it| opening(it, ty, &path)).into()),
            _ => None,
        }
    }

    fn is_partial(&self, ty: &Ty, library: &Library) -> bool {
        library.surroundings.has_scratch
            && matches!(ty.peeled().std_name(), Some("PathBuf" | "Path"))
    }
}

fn paths(path: &Ty, library: &Library) -> Vec<Call> {
    let (scratch, surroundings) = (Ty::leaf(Head::Helper("Scratch")), &library.surroundings);
    let one_of = |names: &[&[&str]]| {
        Ty::leaf(Head::OneOf(
            names.concat().into_iter().map(Name::from).collect(),
        ))
    };
    let method = |helper: &'static str, inputs: &[Ty]| {
        let name = helper.trim_start_matches("scratch_");
        let code = Expr::receiver().method(name, Expr::arguments(inputs.len() + 1).skip(1));
        let inputs = [&[scratch.reference(true)], inputs].concat();
        Call::helper(name, code, &inputs, path.clone())
            .in_role(Role::SetUp)
            .using(helper)
    };
    let own_names = Vec::from_iter(surroundings.file_names.iter().map(|it| &**it));
    let files = one_of(&[FILES, &own_names]);
    let new = Call::constructor(Expr::associated(&scratch, "new").call([]), &[], &scratch);
    let listing = Call::helper(
        "files",
        Expr::receiver().method("files", []),
        &[scratch.shared()],
        Ty::string().vec(),
    );
    let mut calls = vec![
        new.in_role(Role::SetUp)
            .using("scratch")
            .using("scratch_new")
            .using("scratch_drop"),
        listing
            .in_role(Role::SetUp)
            .observing(Observer::Inspector)
            .using("scratch_files"),
        method("scratch_root", &[]),
        method("scratch_path", std::slice::from_ref(&files)),
        method("scratch_file", &[files.clone(), Ty::str_ref()]),
        method("scratch_folder", &[one_of(&[FOLDERS])]),
        method(
            "scratch_link",
            &[one_of(&[LINKS]), one_of(&[&FILES[..1], FOLDERS])],
        ),
    ];
    if !surroundings.texts.is_empty() {
        calls.push(method(
            "scratch_file",
            &[files, Ty::sampled(surroundings.texts.iter().cloned())],
        ));
    }
    calls
}

fn opening(function: &str, file: &Ty, path: &Ty) -> Call {
    let code = Expr::associated(file, function).call(Expr::arguments(1));
    Call::constructor(code.method("unwrap", []), std::slice::from_ref(path), file)
        .in_role(Role::SetUp)
}
