//! Laying out results for the terminal.

use console::{Alignment, measure_text_width, pad_str, style};

/// Longer lists are for `--json`.
const SHOWN: usize = 6;

/// Such as `1 test` or `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn heading(text: &str) -> String {
    format!("\n{}\n", style(text).bold())
}

pub fn indented(text: &str) -> String {
    text.lines()
        .map(|line| format!("    {}\n", printable(line)))
        .collect()
}

/// Text of the user's, without characters that would steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && it != '\t', "\u{fffd}")
}

/// `alignments` has `<` or `>` for each column.
pub fn table(
    header: &[&str],
    alignments: &str,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let header = header.iter().map(|name| style(name).dim().to_string());
    let rows: Vec<Vec<_>> = [header.collect()].into_iter().chain(rows).collect();
    let width = |column: usize| {
        rows.iter()
            .map(|row| measure_text_width(&row[column]))
            .max()
    };
    let widths: Vec<_> = (0..rows[0].len()).filter_map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).zip(alignments.chars());
        let cells = cells.map(|((cell, &width), side)| match side {
            '>' => pad_str(cell, width, Alignment::Right, None),
            _ => pad_str(cell, width, Alignment::Left, None),
        });
        format!("{}\n", Vec::from_iter(cells).join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// The first few items under a title, unless there are none.
pub fn list(title: &str, items: Vec<String>) -> Vec<String> {
    let more = (items.len() > SHOWN).then(|| {
        style(format!(
            "and {} more, which `--json` lists",
            items.len() - SHOWN
        ))
        .dim()
        .to_string()
    });
    let title = (!items.is_empty()).then(|| format!("\n{}", style(title).bold()));
    title
        .into_iter()
        .chain(
            items
                .into_iter()
                .take(SHOWN)
                .chain(more)
                .map(|item| format!("  {item}")),
        )
        .collect()
}
