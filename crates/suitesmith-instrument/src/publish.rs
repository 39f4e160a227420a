//! Makes every item of a file public, so that another crate can call what is private.

use syn::visit::{self, Visit};
use syn::{ImplItem, Item, Visibility};

use crate::patch::Bytes;
use crate::program::on_large_stack;
use crate::syntax::{self, Source};
use crate::{Error, Options};

/// The same lines, with `pub` on each item, method and field. What a macro writes stays as it is.
pub fn published(text: &str, options: &Options) -> Result<String, Error> {
    on_large_stack(|| {
        let source = Source::new(0, text);
        let mut publisher = Publisher {
            source: &source,
            places: Vec::new(),
        };
        if let Ok(Some(file)) = syntax::parse(&source, options.edition, &options.cfg) {
            publisher.visit_file(&file);
        }
        publisher.places.sort_by_key(|it| it.start);
        let (mut published, mut copied) = (String::new(), 0);
        for place in publisher.places {
            published.extend([&text[copied..place.start], "pub "]);
            published.extend(text[place.clone()].matches('\n'));
            copied = place.end;
        }
        published + &text[copied..]
    })
}

struct Publisher<'a> {
    source: &'a Source<'a>,
    /// Each visibility that is to be replaced, or the empty place where one would stand.
    places: Vec<Bytes>,
}

impl Publisher<'_> {
    fn publish(&mut self, visibility: &Visibility, node: &impl quote::ToTokens) {
        match visibility {
            Visibility::Public(_) => {}
            Visibility::Inherited => {
                let start = self.source.node(node).start;
                self.places.push(start..start);
            }
            _ => self.places.push(self.source.node(visibility)),
        }
    }
}

impl Visit<'_> for Publisher<'_> {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Const(it) => self.publish(&it.vis, it),
            Item::Enum(it) => self.publish(&it.vis, it),
            Item::Fn(it) => self.publish(&it.vis, it),
            Item::Static(it) => self.publish(&it.vis, it),
            Item::Trait(it) => self.publish(&it.vis, it),
            Item::Type(it) => self.publish(&it.vis, it),
            Item::Union(it) => self.publish(&it.vis, it),
            Item::Mod(it) => {
                self.publish(&it.vis, it);
                visit::visit_item_mod(self, it);
            }
            Item::Struct(it) => {
                self.publish(&it.vis, it);
                for field in &it.fields {
                    self.publish(&field.vis, field);
                }
            }
            Item::Impl(it) if it.trait_.is_none() => visit::visit_item_impl(self, it),
            _ => {}
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        match item {
            ImplItem::Const(it) => self.publish(&it.vis, it),
            ImplItem::Fn(it) => self.publish(&it.vis, it),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_become_public_on_their_own_lines() {
        let text = "/// A.\nmod a { pub(super) struct S(u8); }\nuse a::S;\n\
                    impl S { const fn f() { fn g() {} } }\nimpl Drop for S { fn drop(&mut self) {} }";
        let expected = "/// A.\npub mod a { pub  struct S(pub u8); }\nuse a::S;\n\
                    impl S { pub const fn f() { fn g() {} } }\nimpl Drop for S { fn drop(&mut self) {} }";
        assert_eq!(published(text, &Options::new(2021, "")).unwrap(), expected);
    }
}
