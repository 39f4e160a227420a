//! The literals of text and bytes in a test, which a fuzzer keeps and replaces.

use std::sync::Arc;

use super::{Sequences, Statement, Test, Value, bytes};

impl Sequences {
    /// Whether the test has a literal of text or bytes.
    #[doc(hidden)]
    pub fn has_text(&self, test: &Test) -> bool {
        self.texts(test).next().is_some()
    }

    /// Notes the texts and bytes of a test that has covered something new, to splice into others.
    #[doc(hidden)]
    pub fn keep_texts(&self, test: &Test) {
        self.with_seeds(|seeds| self.texts(test).for_each(|it| seeds.saw_input(&it)));
    }

    /// The test with `input` for its last literal of text or bytes that can hold it.
    #[doc(hidden)]
    pub fn with_input(&self, test: &Test, input: &[u8]) -> Option<Test> {
        let mut test = test.clone();
        let literal = |statement: &Statement| match statement {
            Statement::Primitive(ty, Value::Text(_)) => {
                Some((*ty, Value::Text(str::from_utf8(input).ok()?.into())))
            }
            Statement::Primitive(ty, _) if bytes::is_type(self.api(), *ty) => {
                Some((*ty, bytes::value(input)))
            }
            _ => None,
        };
        let mut statements = test.statements.iter_mut().rev();
        let ((ty, value), statement) = statements.find_map(|it| Some((literal(it)?, it)))?;
        *statement = Statement::Primitive(ty, value);
        Some(test)
    }

    fn texts<'t>(&'t self, test: &'t Test) -> impl Iterator<Item = Arc<str>> + 't {
        test.statements
            .iter()
            .filter_map(|statement| match statement {
                Statement::Primitive(_, Value::Text(text)) => Some(text.clone()),
                Statement::Primitive(ty, Value::Sequence(items))
                    if bytes::is_type(self.api(), *ty) =>
                {
                    Some(bytes::as_text(items).into())
                }
                _ => None,
            })
    }
}
