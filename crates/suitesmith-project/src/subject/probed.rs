//! The crate under test, built with probes.

use std::slice;

use suitesmith_core::sites::FunctionId;

use super::Scope;
use crate::cargo::{BINARY, Builder, Code, Swap};
use crate::error::Error;
use crate::instrumented::{Contents, Instrumented};
use crate::library::Reach;
use crate::memo::Memo;
use crate::model::{Call, Role};
use crate::swapping;

pub(super) struct Probed {
    pub builder: Builder,
    pub instrumented: Instrumented,
    pub swap: Swap,
    pub memo: Memo,
}

impl Probed {
    pub fn build(builder: Builder, scope: &Scope) -> Result<Self, Error> {
        let flavour = scope.flavour();
        let contents = Contents {
            operators: &scope.operators,
            is_published: scope.reach() != Reach::Public,
            ..Contents::default()
        };
        let survey = builder.survey(Code::Library)?;
        let mut instrumented = Instrumented::new(&builder.package, survey, contents)?;
        let memo = Memo::open(&builder.folder_of(flavour), &instrumented.survey.stamp)?;
        let mut swap = swapping::swap(
            slice::from_ref(&instrumented),
            &builder,
            flavour,
            Vec::new(),
        )?;
        swap.hidden
            .extend(instrumented.sources.variables_read_by("option_env"));
        swapping::compile(
            slice::from_mut(&mut instrumented),
            &builder,
            Code::Library,
            &mut swap,
            &memo,
        )?;
        Ok(Self {
            builder,
            instrumented,
            swap,
            memo,
        })
    }

    /// What lets the root of another crate name this one's items as a test does.
    pub fn declaration(&self, name: &str) -> String {
        match self.builder.binary {
            Some(_) => format!("pub use ::{BINARY}::*;"),
            None => format!("use ::{name} as _;"),
        }
    }

    pub fn function(&self, call: &Call) -> Option<FunctionId> {
        let location = call.location.as_ref();
        self.function_at(location.filter(|_| call.role == Role::Target)?)
    }

    /// The function whose signature rustdoc points at.
    pub fn function_at(&self, (file, line): &(String, u32)) -> Option<FunctionId> {
        let file = self.instrumented.sources.position(file)?;
        let functions = (0..).zip(&self.instrumented.program.table().functions);
        let mut around = functions.filter(|(_, it)| !it.is_macro && it.span.file as usize == file);
        around
            .find(|(_, it)| it.span.start.line == *line)
            .map(|(id, _)| id)
    }

    /// A call of an unknown function may reach whatever any function does.
    pub fn reaches_io(&self, call: &Call) -> bool {
        let program = &self.instrumented.program;
        let mut all = 0..program.table().functions.len() as FunctionId;
        match self.function(call) {
            Some(function) => program.reaches_io(function),
            None => all.any(|it| program.reaches_io(it)),
        }
    }
}
