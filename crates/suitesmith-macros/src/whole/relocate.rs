//! The edits that let a crate's files compile in another folder, as part of a test.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use suitesmith_instrument::SourceFile;
use syn::spanned::Spanned;

/// The ordinary build of the crate reports these, and here much of it goes unused.
const QUIET: &str = "#[allow(warnings, unused, clippy::all, clippy::nursery, clippy::pedantic, clippy::restriction)] ";

/// Edits the files, of which the first is the root.
pub(super) fn all(files: &mut [SourceFile], package: &Path) {
    let copied = BTreeSet::from_iter(files.iter().map(|it| PathBuf::from(&it.path)));
    for (position, file) in files.iter_mut().enumerate() {
        let text = file.text.trim_start_matches('\u{feff}');
        let Ok(tokens) = text.parse::<TokenStream>() else {
            continue;
        };
        let mut editor = Editor {
            package,
            folder: Path::new(&file.path).parent().unwrap_or(Path::new("")),
            copied: &copied,
            edits: Vec::new(),
        };
        editor.scan(tokens.clone(), false);
        if position == 0 {
            editor.root(tokens);
        }
        file.text = editor.apply(text);
    }
}

struct Editor<'a> {
    package: &'a Path,
    /// The file's folder, from the package's.
    folder: &'a Path,
    copied: &'a BTreeSet<PathBuf>,
    edits: Vec<(Range<usize>, String)>,
}

impl Editor<'_> {
    /// `include!` allows no inner attributes.
    fn root(&mut self, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        let mut rest = &tokens[..];
        while let [
            TokenTree::Punct(hash),
            TokenTree::Punct(_),
            TokenTree::Group(body),
            after @ ..,
        ] = rest
            && hash.as_char() == '#'
        {
            let bytes = hash.span().byte_range().start..body.span().byte_range().end;
            self.edits.retain(|(it, _)| !bytes.contains(&it.start));
            self.edits.push((bytes, String::new()));
            rest = after;
        }
        let file = syn::parse2::<syn::File>(rest.iter().cloned().collect());
        for item in file.iter().flat_map(|file| &file.items) {
            // A call of a macro takes no lint attribute.
            if !matches!(item, syn::Item::Macro(call) if call.ident.is_none()) {
                let start = item.span().byte_range().start;
                self.edits.push((start..start, QUIET.into()));
            }
        }
    }

    fn scan(&mut self, tokens: TokenStream, is_attribute: bool) {
        let tokens = Vec::from_iter(tokens);
        for (index, token) in tokens.iter().enumerate() {
            let word = |back: usize| match tokens.get(index.wrapping_sub(back)) {
                None | Some(TokenTree::Group(_)) => String::new(),
                Some(token) => token.to_string(),
            };
            match token {
                TokenTree::Group(group) => {
                    let (last, earlier) = (word(1), word(2));
                    if last == "!" && earlier.starts_with("include") {
                        self.inclusion(&earlier, group);
                    }
                    let opens = group.delimiter() == Delimiter::Bracket
                        && (last == "#" || last == "!" && earlier == "#");
                    self.scan(group.stream(), is_attribute || opens);
                }
                TokenTree::Ident(level)
                    if is_attribute && (level == "deny" || level == "forbid") =>
                {
                    // Serde's `deny_unknown_fields` is another word, and a level has a list.
                    if let Some(TokenTree::Group(_)) = tokens.get(index + 1) {
                        self.edits.push((level.span().byte_range(), "allow".into()));
                    }
                }
                TokenTree::Literal(_) if is_attribute && word(1) == "=" && word(2) == "path" => {
                    self.anchor(token, true);
                }
                _ => {}
            }
        }
    }

    fn inclusion(&mut self, name: &str, arguments: &Group) {
        let tokens = Vec::from_iter(arguments.stream());
        match (name, &tokens[..]) {
            ("include", [path, ..]) => self.anchor(path, true),
            (
                "include_str" | "include_bytes",
                [TokenTree::Ident(word), _, TokenTree::Group(parts), ..],
            ) if word == "concat" => {
                let first = parts.stream().into_iter().next();
                first.inspect(|path| self.anchor(path, false));
            }
            ("include_str" | "include_bytes", [path, ..]) => self.anchor(path, false),
            _ => {}
        }
    }

    /// Points a relative path at the original, unless it names code that has been copied too.
    fn anchor(&mut self, token: &TokenTree, is_code: bool) {
        let Ok(literal) = syn::parse2::<syn::LitStr>(token.clone().into()) else {
            return;
        };
        let target = self.folder.join(literal.value());
        let original = self.package.join(&target);
        if is_code && (self.copied.contains(&plain(&target)) || !original.is_file()) {
            return;
        }
        let absolute = format!("{:?}", original.to_string_lossy());
        self.edits.push((token.span().byte_range(), absolute));
    }

    fn apply(mut self, text: &str) -> String {
        self.edits
            .sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        let (mut edited, mut copied) = (String::new(), 0);
        for (bytes, new) in self.edits {
            edited += &text[copied..bytes.start.max(copied)];
            edited += &new;
            edited += &"\n".repeat(text[bytes.clone()].matches('\n').count());
            copied = bytes.end.max(copied);
        }
        edited + &text[copied..]
    }
}

/// Without `.` and `..`, or empty if it leaves the package.
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            Component::Normal(name) => plain.push(name),
            _ => return PathBuf::new(),
        }
    }
    plain
}
