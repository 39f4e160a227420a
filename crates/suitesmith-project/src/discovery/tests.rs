//! Each format of rustdoc's JSON that `tests/fixtures/rustdoc/record.py` has recorded.

use std::fs;
use std::path::Path;

use super::*;
use crate::Error;
use crate::library::{self, Crates, Description, Reach};
use crate::syntax::Node;

fn read(json: &[u8]) -> Result<Library, Error> {
    Ok(library::read(
        &Description::parse(json, None, Reach::Public)?,
        &Crates::default(),
    ))
}

fn recorded() -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/rustdoc");
    let files = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let files = files.filter(|it| it.extension().unwrap() == "json");
    files.map(|it| fs::read(it).unwrap()).collect()
}

#[test]
fn every_format_gives_the_same_calls() {
    let models = Vec::from_iter(
        recorded()
            .iter()
            .map(|it| discover(read(it).unwrap(), &|_| false)),
    );
    let calls =
        |model: &Model| Vec::from_iter(model.operations.iter().map(|it| format!("{:?}", it.call)));
    for model in &models {
        let targets = model.operations.iter().map(|it| &it.call);
        let targets = Vec::from_iter(targets.filter(|it| it.role == Role::Target));
        let find = |item: &str| targets.iter().find(|it| it.item == item).expect(item);
        assert!(find("shapes::Pile::push").panics != crate::model::Panics::Unknown);
        assert_eq!(find("shapes::Pile::top").output.name(), "Option");
        assert!(
            find("<shapes::Shape as Area>::area")
                .output
                .is_primitive("u32")
        );
        assert!(
            find("shapes::keep").deprecated
                && find("shapes::keep")
                    .code
                    .contains(&Node::Token("block_on".into()))
        );
        assert!(model.refusals.contains_key("shapes::risky"));
        assert_eq!(calls(model), calls(&models[0]));
    }
    assert!(!models.is_empty());
}

#[test]
fn a_format_that_has_moved_a_field_is_named() {
    let mut document: serde_json::Value = serde_json::from_slice(&recorded()[0]).unwrap();
    document["format_version"] = 999.into();
    let same = document.to_string();
    assert!(read(same.as_bytes()).is_ok());
    let moved = read(same.replace("\"sig\"", "\"signature\"").as_bytes());
    assert!(matches!(moved, Err(Error::RustdocFormat(999))));
}
