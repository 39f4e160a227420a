use std::io::Write;

use suitesmith_rank::ndarray::array;
use suitesmith_rank::{Dataset, Reader};

/// Writes the files and reads the first. Errors lose the directory.
fn read(files: &[(&str, &[u8])]) -> Result<Dataset, String> {
    let directory = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(directory.path().join(name), bytes).unwrap();
    }
    let data = Reader::default().dataset(directory.path().join(files[0].0));
    data.map_err(|e| {
        e.to_string()
            .replace(&format!("{}/", directory.path().display()), "")
    })
}

#[track_caller]
fn assert_clean(files: &[(&str, &[u8])]) {
    let data = read(files).unwrap();
    assert_eq!(
        data.table().values(),
        array![[0.5, 0.0], [0.0, -1250.0], [0.25, 3.0]]
    );
    assert_eq!(data.labels(), [2.0, 0.0, 1.0]);
    assert_eq!(data.lists(), [vec![0, 1], vec![2]]);
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn letor_in_its_many_forms() {
    let clean = "2 qid:1 1:0.5\n0 qid:1 7:-1250\n1 qid:2 1:0.25 7:3\n";
    for text in [
        clean,
        &clean.replace('\n', "\r"),
        "\u{feff}# title\r\n2 qid:a 7:0 1:.5 #doc 1:2\r\n\r\n0\tqid:a  7:-1.25e3\r\n1.0 QID:b 7:+3 1:0.25",
    ] {
        assert_clean(&[("d", text.as_bytes())]);
    }
    assert_clean(&[("d.gz", &gzip(clean.as_bytes()))]);
    let bare = b"2 0:0.5\n0 9:-1250\n1 0:0.25 9:3 # caf\xe9\n";
    assert_clean(&[("d.train", bare), ("d.train.query", b"2\r\n1\r\n")]);
    assert_clean(&[("d.gz", &gzip(bare)), ("d.query.gz", &gzip(b"2\n1"))]);

    let apart = read(&[("d", b"1 qid:9 1:1\n0 qid:3 1:2\n2 qid:9 1:3")]).unwrap();
    assert_eq!(apart.lists(), [vec![0, 2], vec![1]]);
    assert_eq!(apart.table().values(), array![[1.0], [2.0], [3.0]]);
}

#[test]
fn csv_as_spreadsheets_save_it() {
    let clean = "qid,label,a,b\n1,2,0.5,0\n1,0,0,-1250\n2,1,0.25,3\n";
    for text in [
        clean,
        &clean.replace(',', "\t").replace('\n', "\r"),
        "\u{feff}sep=;\r\nQuery ID;Label;a;b\r\n1;2;0,5;0\r\n;;;\r\n1;0;0;-1.250\r\n2;1;0,25;3\r\n",
        "Ratings, May,,,,\n\n,a,doc,b,query,note,grade,\n,50%,7,0,x,,2,\n,0%,8,\"-1,250.0\",x,\"odd,\nrow\",0,\n,25%,9,3,y,,1,\n",
    ] {
        assert_clean(&[("d.CSV", text.as_bytes())]);
    }
    let utf16: Vec<u8> = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_clean(&[("d.csv", &utf16)]);
}

#[test]
fn mistakes_name_the_file_and_line() {
    for (row, message) in [
        ("1 qid:1 1:inf", "feature `1` is `inf`"),
        ("1 qid:1 1:", "feature `1` has no value"),
        ("1 qid:1 1:1e39", "feature `1` is `1e39`"),
        ("-1 qid:1 1:1", "the label `-1`"),
        ("good qid:1 1:1", "the label `good`"),
        ("99 qid:1 1:1", "the label `99`"),
        ("qid:1 1:1", "the row does not start with a label"),
        ("1 qid:1 4000000000:1", "the feature index `4000000000`"),
        ("1 qid:1 1:1 1:2", "feature `1` is given twice"),
        ("1 qid:1 0.5", "`0.5` is not INDEX:VALUE"),
        ("1 1:1", "the row has no `qid:`"),
    ] {
        let error = read(&[("d", format!("0 qid:1 1:1\r\n\r\n{row}").as_bytes())]).unwrap_err();
        assert!(error.starts_with(&format!("d:3: {message}")), "{error}");
    }
    for (row, message) in [
        ("1,1,#DIV/0!", "feature `a` is `#DIV/0!`"),
        ("1,1", "the row ends before feature `a`"),
        ("1,x,1", "the label `x`"),
        (",1,1", "`qid` is empty"),
        ("1,1,0,5", "4 cells"),
        ("Total,0,1", "this is a row of totals"),
        ("1,1,\"1,234\"", "`1,234` may hold thousands or decimals"),
    ] {
        let text = format!("qid,label,a\r\n1,0,1\r\n\r\n{row}");
        let error = read(&[("d.csv", text.as_bytes())]).unwrap_err();
        assert!(error.starts_with(&format!("d.csv:4: {message}")), "{error}");
    }
    let says = |files: &[(&str, &[u8])], message| {
        let error = read(files).unwrap_err();
        assert!(error.contains(message), "{error}");
    };
    says(&[("d", b"")], "d: there are no rows");
    says(&[("d", b"1 1:1")], "there is no d.query");
    says(&[("d", b"1 1:1\n0 1:2"), ("d.query", b"1")], "add up to 1");
    says(
        &[("d", b"1 1:1"), ("d.query", b"99999999999")],
        "d.query:1: the sizes pass",
    );
    says(&[("d.txt", b"qid,label,a\n1,1,1")], "name it *.csv");
    says(&[("d.csv", b"qid,a\n1,1")], "d.csv:1: no column `label`");
    says(&[("d.gz", &gzip(b"1 qid:1 1:1\n")[..20])], "d.gz: ");
}
