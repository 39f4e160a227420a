use suitesmith_core::sequence::Variable;

/// One line of a file of tests, and where it comes from.
#[derive(Debug, Clone, Default)]
pub(crate) struct Line {
    pub text: String,
    /// The cases that are lost if it does not compile.
    pub cases: Vec<usize>,
    pub is_in_function: bool,
    /// The variable that it asserts on.
    pub asserts: Option<Variable>,
}

impl Line {
    pub(super) fn new(text: impl Into<String>) -> Self {
        Self::of(&[], text)
    }

    pub(super) fn of(cases: &[usize], text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            cases: cases.to_vec(),
            ..Self::default()
        }
    }

    pub(super) fn in_function(mut self, asserts: Option<Variable>) -> Self {
        self.is_in_function = true;
        self.asserts = asserts;
        self
    }
}
