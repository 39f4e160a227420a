//! Each format of rustdoc's JSON that `tests/fixtures/rustdoc/record.py` has recorded.

use std::fs;
use std::path::Path;

use super::call::Role;
use super::*;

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
            .map(|it| discover(it, &|_| false).unwrap()),
    );
    let calls =
        |model: &Model| Vec::from_iter(model.operations.iter().map(|it| format!("{:?}", it.call)));
    for model in &models {
        let targets = model.operations.iter().map(|it| &it.call);
        let targets = Vec::from_iter(targets.filter(|it| it.role == Role::Target));
        let find = |item: &str| targets.iter().find(|it| it.item == item).expect(item);
        assert!(find("shapes::Pile::push").panics.is_some());
        assert_eq!(find("shapes::Pile::top").output.name(), "Option");
        assert!(
            find("<shapes::Shape as Area>::area")
                .output
                .is_primitive("u32")
        );
        assert!(find("shapes::keep").deprecated && find("shapes::keep").code.contains("block_on"));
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
    assert!(discover(same.as_bytes(), &|_| false).is_ok());
    let moved = discover(same.replace("\"sig\"", "\"signature\"").as_bytes(), &|_| {
        false
    });
    assert!(matches!(moved, Err(Error::RustdocFormat(999))));
}
