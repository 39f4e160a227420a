use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// `cargo suitesmith rank …` in `directory`: what it printed, or its error.
fn rank(directory: &TempDir, arguments: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-suitesmith"));
    command
        .args(["suitesmith", "rank"])
        .args(arguments.split(' '));
    let output = command.current_dir(directory).output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

fn json(directory: &TempDir, arguments: &str) -> Value {
    serde_json::from_str(&rank(directory, &format!("{arguments} --json")).unwrap()).unwrap()
}

/// Five lists with their rows apart. Feature 2 gives the label away.
fn data() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    let row = |n: usize| format!("{} qid:{} 1:{} 2:{}\n", n % 4, n % 5, n * 7 % 3, n % 4);
    let write = |name: &str, text: &str| std::fs::write(directory.path().join(name), text).unwrap();
    write("train.txt", &(0..20).map(row).collect::<String>());
    write("new.csv", "2;1\n0;1\n3;1\n1;1\n");
    write("bad.txt", "1 qid:1 1:1\n0 qid:1 1:inf\n");
    directory
}

#[test]
fn a_trained_model_scores_rows_in_the_files_order() {
    let directory = data();
    for ranker in ["listnet", "lambdamart", "rf-lambdamart", "ranknet"] {
        let trained = json(
            &directory,
            &format!("train train.txt --ranker {ranker} --output m.json"),
        );
        assert_eq!(trained["importances"][0]["feature"], "2");
        let scores = rank(&directory, "predict m.json new.csv").unwrap();
        let scores: Vec<f64> = scores.lines().map(|line| line.parse().unwrap()).collect();
        assert!(
            scores.len() == 3 && scores[0] < scores[2] && scores[2] < scores[1],
            "{ranker}"
        );
        let measured = json(&directory, "eval m.json train.txt --metric tcge-mrr");
        assert_eq!(measured["results"][0]["metrics"]["tcge-mrr"], 1.0);
    }
}

#[test]
fn a_grid_puts_the_best_settings_first() {
    let found = json(
        &data(),
        "eval train.txt --trees 1 --leaves 2,4 --metric ndcg",
    );
    assert_eq!(
        found["results"][0]["name"],
        "lambdamart --trees 1 --leaves 4"
    );
    assert_eq!(found["results"][1]["settings"]["leaves"], 2);
    assert!((found["random_order"]["ndcg"].as_f64().unwrap() - 0.75).abs() < 1e-3);
}

#[test]
fn mistakes_are_named_and_lose_nothing() {
    let directory = data();
    for (arguments, message) in [
        (
            "train bad.txt --output m.json",
            "bad.txt:2: feature `1` is `inf`",
        ),
        (
            "train train.txt --output ./train.txt",
            "would overwrite the data",
        ),
        (
            "train train.txt --output m.json --ranker svm",
            "choose from listnet",
        ),
        (
            "predict train.txt train.txt",
            "train.txt: not a ranking model",
        ),
        ("eval train.txt --folds 6", "6 folds of 5 lists"),
    ] {
        let error = rank(&directory, arguments).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
    assert_eq!(std::fs::read_dir(&directory).unwrap().count(), 3);
}
