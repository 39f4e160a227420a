//! Locating a fault with a model.

use super::Case;
use crate::support::items;

const PRICE: &str = "pub fn price(count: u32, each: u32) -> u32 {
    let sum = count * each;
    let tax = sum / 10;
    let postage = 4 + count;
    let free = u32::from(count > 5);
    let rebate = free * postage;
    let total = sum + tax + postage;
    total - rebate
}
#[test] fn one() { assert_eq!(price(1, 100), 115); }
#[test] fn four() { assert_eq!(price(4, 100), 448); }
#[test] fn five() { assert_eq!(price(5, 100), 559); }
#[test] fn nine() { assert_eq!(price(9, 100), 990); }
";

#[test]
fn a_model_splits_statements_that_every_test_runs() {
    let case = Case::library(PRICE);
    let trained = case
        .run("rank faults --output own.json --rows rows.csv --json")
        .json(0);
    assert_eq!(trained["faults"], 7);
    assert_eq!(case.read("rows.csv").lines().count(), 1 + 7 * 7);
    assert_eq!(case.run("rank eval own.json rows.csv").status, 0);

    case.edit("count > 5", "count >= 5");
    let first =
        |flags: &str| case.run(&format!("locate --json {flags}")).json(0)["ranking"][0].clone();
    assert_eq!(first("")["rank"], 7);
    let learned = first("--formula learned");
    assert_eq!((&learned["line"], &learned["rank"]), (&5.into(), &1.into()));
    assert!(
        learned["reason"]
            .as_str()
            .unwrap()
            .contains("passes if you replace"),
        "{learned}"
    );
    let own = case.run("locate --json --model own.json").json(0);
    assert!(items(&own["ranking"]).all(|it| it["reason"].is_string()));
    assert_ne!(own["ranking"][0]["score"], learned["score"]);

    case.write("other.csv", "list,label,height\n1,0,1\n1,1,2\n");
    assert_eq!(
        case.run("rank train other.csv --output other.json").status,
        0
    );
    case.run("locate --model other.json")
        .assert_refused("height");
}
