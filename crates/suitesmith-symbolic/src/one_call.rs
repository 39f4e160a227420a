//! The path of one call.

use crate::Path;
use crate::ir::Program;
use crate::machine::{Action, Script};
use crate::term::Terms;
use crate::{Error, Limits};
use suitesmith_core::sequence::Value;
use suitesmith_core::sites::FunctionId;

impl Path {
    /// The path that a function takes on these arguments. It needs no solver.
    ///
    /// An argument that is missing, or no value of its type, is replaced: see [`Path::inputs`].
    pub fn of(
        program: &Program,
        function: FunctionId,
        arguments: &[Value],
        limits: Limits,
    ) -> Result<Self, Error> {
        let (actions, mut terms) = (
            Action::call(program, function, arguments)?,
            Terms::default(),
        );
        Ok(Script::new(program, actions, limits, &mut terms)
            .run(&mut terms)
            .0)
    }
}
