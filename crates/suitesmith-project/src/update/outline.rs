//! Where the tests, statements and imports of a file are, and edits that leave the rest as it is.

use std::ops::Range;

use syn::spanned::Spanned;
use syn::{Attribute, Item, Stmt, UseTree};

use crate::files::line_ending;

/// Some bytes of the text, and what is to stand there.
pub(super) type Edit = (Range<usize>, String);

pub(super) struct Outline<'t> {
    pub text: &'t str,
    pub tests: Vec<TestFunction>,
    pub imports: Vec<Import>,
    /// All other items, but for modules.
    pub others: Vec<Range<usize>>,
    /// Whether it declares a module that has a file of its own.
    pub has_outer_modules: bool,
    /// syn does not count a byte order mark.
    offset: usize,
}

pub(super) struct TestFunction {
    /// As libtest knows it.
    pub name: String,
    /// With its attributes.
    pub bytes: Range<usize>,
    /// Where the function starts, after them.
    pub signature: usize,
    pub should_panic: Option<Range<usize>>,
    pub statements: Vec<(Range<usize>, Stmt)>,
}

/// One name of a `use`.
pub(super) struct Import {
    pub name: String,
    /// What goes if it does: its part of a list, or else the whole item.
    pub bytes: Range<usize>,
    pub item: Range<usize>,
    /// Where the item's `use` stands, after its attributes.
    pub keyword: usize,
    /// What follows the name, such as ` as _`.
    pub rename: String,
}

impl<'t> Outline<'t> {
    pub fn new(text: &'t str) -> syn::Result<Self> {
        let code = text.trim_start_matches('\u{feff}');
        let mut outline = Self {
            text,
            tests: Vec::new(),
            imports: Vec::new(),
            others: Vec::new(),
            has_outer_modules: false,
            offset: text.len() - code.len(),
        };
        outline.add_items(syn::parse_str::<syn::File>(code)?.items, "");
        Ok(outline)
    }

    pub fn bytes(&self, node: &impl Spanned) -> Range<usize> {
        let bytes = node.span().byte_range();
        bytes.start + self.offset..bytes.end + self.offset
    }

    pub fn source(&self, node: &impl Spanned) -> &'t str {
        &self.text[self.bytes(node)]
    }

    pub fn test(&self, name: &str) -> Option<&TestFunction> {
        self.tests.iter().find(|it| it.name == name)
    }

    pub fn test_at(&self, byte: usize) -> Option<&TestFunction> {
        self.tests.iter().find(|it| it.bytes.contains(&byte))
    }

    pub fn line_of(&self, byte: usize) -> usize {
        1 + self.text[..byte].matches('\n').count()
    }

    /// A line break, and the white space that starts the line of this byte.
    pub fn new_line(&self, byte: usize) -> String {
        let line = &self.text[self.line_start(byte)..];
        [
            line_ending(self.text),
            &line[..line.len() - line.trim_start_matches([' ', '\t']).len()],
        ]
        .concat()
    }

    fn line_start(&self, byte: usize) -> usize {
        self.text[..byte]
            .rfind('\n')
            .map_or(self.offset, |it| it + 1)
    }

    fn add_items(&mut self, items: Vec<Item>, module: &str) {
        let is_named = |it: &&Attribute, name: &str| {
            it.path().segments.last().is_some_and(|it| it.ident == name)
        };
        for item in items {
            let bytes = self.bytes(&item);
            match item {
                Item::Fn(it) if it.attrs.iter().any(|it| is_named(&it, "test")) => {
                    let statements = it
                        .block
                        .stmts
                        .into_iter()
                        .map(|it| (self.bytes(&it), it))
                        .collect();
                    self.tests.push(TestFunction {
                        name: format!("{module}{}", it.sig.ident),
                        bytes,
                        signature: self.bytes(&it.sig).start,
                        should_panic: it
                            .attrs
                            .iter()
                            .find(|it| is_named(it, "should_panic"))
                            .map(|it| self.bytes(it)),
                        statements,
                    });
                }
                Item::Mod(it) => match it.content {
                    Some((_, items)) => self.add_items(items, &format!("{module}{}::", it.ident)),
                    None => self.has_outer_modules = true,
                },
                Item::Use(it) => self.add_imports(
                    &it.tree,
                    bytes.clone(),
                    &bytes,
                    self.bytes(&it.use_token).start,
                ),
                _ => self.others.push(bytes),
            }
        }
    }

    fn add_imports(
        &mut self,
        tree: &UseTree,
        bytes: Range<usize>,
        item: &Range<usize>,
        keyword: usize,
    ) {
        let (name, rename) = match tree {
            UseTree::Path(it) => return self.add_imports(&it.tree, bytes, item, keyword),
            UseTree::Group(it) if it.items.len() == 1 => {
                return self.add_imports(&it.items[0], bytes, item, keyword);
            }
            UseTree::Group(it) if !it.items.is_empty() => {
                for pair in it.items.pairs() {
                    self.add_imports(pair.value(), self.bytes(&pair), item, keyword);
                }
                return;
            }
            UseTree::Name(it) => (it.ident.to_string(), String::new()),
            UseTree::Rename(it) => (it.ident.to_string(), format!(" as {}", it.rename)),
            _ => Default::default(),
        };
        self.imports.push(Import {
            name,
            bytes,
            item: item.clone(),
            keyword,
            rename,
        });
    }

    /// Takes the bytes out, with their lines if nothing else is on those.
    pub fn deletion(&self, bytes: &Range<usize>) -> Edit {
        let Some(mut lines) = self.whole_lines(bytes) else {
            let rest = &self.text[bytes.end..];
            return (
                bytes.start..bytes.end + rest.len() - rest.trim_start_matches(' ').len(),
                String::new(),
            );
        };
        // The comments above it go too, and so does one of two empty lines that would meet.
        let above = |start: usize| self.text[..start].lines().next_back().map(str::trim);
        while above(lines.start).is_some_and(|it| it.starts_with("// ")) {
            lines.start = self.line_start(lines.start - 1);
        }
        let below = self.text[lines.end..].lines().next().map_or("", str::trim);
        if above(lines.start) == Some("") && matches!(below, "" | "}") {
            lines.start = self.line_start(lines.start - 1);
        }
        (lines, String::new())
    }

    /// Takes code out. In a file that the user has edited it stays as a comment, as it may be theirs.
    pub fn removal(&self, bytes: &Range<usize>, is_ours: bool) -> Edit {
        if is_ours {
            return self.deletion(bytes);
        }
        let start = self.new_line(bytes.start);
        let indent = start.trim_start_matches(['\r', '\n']);
        let lines = self.text[bytes.clone()]
            .lines()
            .map(|it| format!("// {}", it.strip_prefix(indent).unwrap_or(it)));
        let lines = Vec::from_iter(lines.map(|it| it.trim_end().to_owned()));
        let end = if self.whole_lines(bytes).is_some() {
            ""
        } else {
            &start
        };
        (bytes.clone(), lines.join(&start) + end)
    }

    fn whole_lines(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        let start = self.line_start(bytes.start);
        let end = self.text[bytes.end..]
            .find('\n')
            .map_or(self.text.len(), |it| bytes.end + it + 1);
        let is_blank = |text: &str| text.trim().is_empty();
        (is_blank(&self.text[start..bytes.start]) && is_blank(&self.text[bytes.end..end]))
            .then_some(start..end)
    }

    /// The text with the edits. Of two that overlap, the one that starts first is made.
    pub fn edited(&self, mut edits: Vec<Edit>) -> String {
        edits.sort_by_key(|(bytes, _)| (bytes.start, std::cmp::Reverse(bytes.end)));
        edits.dedup();
        let (mut text, mut copied) = (String::new(), 0);
        for (bytes, new) in edits {
            // Two deletions may share an empty line.
            if bytes.start >= copied || new.is_empty() && bytes.end > copied {
                text.extend([&self.text[copied..bytes.start.max(copied)], &new]);
                copied = bytes.end;
            }
        }
        text + &self.text[copied..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "\u{feff}use a::{B, C};\r\n\r\nmod m {\r\n    // Why.\r\n    #[test]\r\n    fn é() {\r\n        f();\r\n    }\r\n}\r\n";

    #[test]
    fn what_is_not_removed_stays_byte_for_byte() {
        let outline = Outline::new(TEXT).unwrap();
        let test = &outline.test("m::é").unwrap().bytes;
        let without = |edit: Edit| outline.edited(vec![edit]);
        assert_eq!(
            without(outline.deletion(&outline.imports[0].bytes)),
            TEXT.replace("B, ", "")
        );
        assert_eq!(
            without(outline.removal(test, true)),
            "\u{feff}use a::{B, C};\r\n\r\nmod m {\r\n}\r\n"
        );
        assert!(without(outline.removal(test, false)).ends_with(
            "    // Why.\r\n    // #[test]\r\n    // fn é() {\r\n    //     f();\r\n    // }\r\n}\r\n"
        ));
    }
}
