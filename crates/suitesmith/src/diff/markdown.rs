//! The report for a pull request. The user's text stands only in code, where it stays text.

use super::Report;

/// GitHub takes no comment of more than 65,536 characters.
const MOST_DIFFERENCES: usize = 20;
const MOST_ITEMS: usize = 30;

impl Report {
    /// The report as GitHub's Markdown.
    pub fn markdown(&self) -> String {
        let mut blocks = vec![
            format!("## Behaviour of {}", span(&self.package)),
            block("text", &self.headline()),
        ];
        for it in self.differences.iter().take(MOST_DIFFERENCES) {
            blocks.push(format!(
                "### {} at {}",
                span(&it.function),
                span(&format!("{}:{}", it.file, it.line))
            ));
            blocks.push(block("rust", &it.code));
            blocks.push(block("diff", &format!("- {}\n+ {}", it.old, it.new)));
        }
        blocks.extend(more(self.differences.len(), MOST_DIFFERENCES));
        for (title, items) in self.gaps() {
            let mut lines = Vec::from_iter(
                items
                    .iter()
                    .take(MOST_ITEMS)
                    .map(|it| format!("- {}", span(it))),
            );
            lines.extend(more(items.len(), MOST_ITEMS).map(|it| format!("- {it}")));
            blocks.push(format!(
                "<details><summary>{title}: {}</summary>\n\n{}\n\n</details>",
                items.len(),
                lines.join("\n")
            ));
        }
        blocks.join("\n\n") + "\n"
    }
}

fn more(count: usize, shown: usize) -> Option<String> {
    (count > shown).then(|| format!("And {} more, which `--json` lists.", count - shown))
}

/// More backticks than the text has in a row, and at least so many.
fn fence(text: &str, least: usize) -> String {
    let longest = text
        .split(|it: char| it != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn span(text: &str) -> String {
    let (fence, pad) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    format!(
        "{fence}{pad}{}{pad}{fence}",
        text.replace(['\n', '\r'], " ")
    )
}

fn block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{text}\n{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_its_code() {
        assert_eq!(span("a ` <b>\n# c"), "`` a ` <b> # c ``");
        assert_eq!(block("rust", "\"```\""), "````rust\n\"```\"\n````");
    }
}
