//! A stored test, on another build of its library.

use suitesmith::core::sequence::{Statement, Test, Value};
use suitesmith::project::{Error, Package, PackageSelection, Scope, StoredTest, Subject};

use super::Case;

const BEFORE: &str = "pub enum Unit { Metre, Mile }
    pub fn gone(_: Unit) {}
    pub fn is_metric(unit: Unit) -> bool { matches!(unit, Unit::Metre) }";
const AFTER: &str = "pub fn added(_: u8) {}
    pub fn is_metric(unit: Unit) -> bool { matches!(unit, Unit::Metre) }
    pub enum Unit { Inch, Mile, Yard, Metre }";

fn build(case: &Case) -> Subject {
    let package = Package::open(&PackageSelection::at(&case.root)).unwrap();
    Subject::build(&package, &Scope::default()).unwrap()
}

/// Calls the function with the variant at this position.
fn call(subject: &Subject, name: &str, variant: u32) -> Test {
    let operations = subject.api().operations();
    let id = operations.iter().position(|it| it.name == name).unwrap();
    let unit = operations[id].parameters[0].ty;
    Test::from(vec![
        Statement::Primitive(unit, Value::Variant(variant, [].into())),
        Statement::apply(id as u32, [0]),
    ])
}

#[test]
fn it_follows_what_has_moved_and_names_what_has_gone() {
    let case = Case::library(BEFORE);
    let before = build(&case);
    let [kept, lost]: [StoredTest; 2] = ["w::is_metric", "w::gone"].map(|name| {
        let text = serde_json::to_string(&before.store(&call(&before, name, 0)).unwrap());
        serde_json::from_str(&text.unwrap()).unwrap()
    });
    case.write("src/lib.rs", AFTER);
    let after = build(&case);
    assert_eq!(after.load(&kept).unwrap(), call(&after, "w::is_metric", 3));
    assert!(matches!(after.load(&lost), Err(Error::Missing(it)) if it.contains("w::gone")));
}
