//! Symbolic execution of a small typed [`ir`], with Z3 to solve its paths for inputs.
//!
//! An [`Explorer`] runs a function on one input and notes the condition of every fork on the way.
//! It then asks the [`Solver`] for an input that turns off at one of them, and runs that. This
//! crate knows neither Rust's syntax nor Cargo: `suitesmith-instrument` lowers source to the IR.
//!
//! ```
//! use suitesmith_symbolic::core::sequence::Value;
//! use suitesmith_symbolic::core::sites::SiteTable;
//! use suitesmith_symbolic::ir::*;
//! use suitesmith_symbolic::{End, Error, Explorer, Limits, Slip, Solver};
//!
//! // fn double(x: u8) -> u8 { x + x }
//! let x = || Expr::new(Kind::Local(0), 0);
//! let add = Operator::Arithmetic(Arithmetic::Add, Overflow::Panic);
//! let mut double = Function::new(Expr::new(Kind::Apply(add, vec![x(), x()]), 0));
//! double.types = vec![Type::Int(Int::U8)];
//! double.parameters = vec![(Pattern::Bind(0), 0)];
//! double.locals = 1;
//! let program = Program::new(vec![double], &SiteTable::default());
//!
//! let mut solver = match Solver::z3() {
//!     Err(Error::NoSolver) => return Ok(()),
//!     solver => solver?,
//! };
//! let paths = Explorer::function(&program, 0, Limits::default())?.finish(&mut solver)?;
//! assert!(matches!(paths[1].end, End::Slipped(_, Slip::Overflow)));
//! assert!(matches!(paths[1].inputs[..], [Value::Integer(128..)]));
//! # Ok::<(), Error>(())
//! ```

pub mod ir;

mod calls;
mod error;
mod explore;
mod limits;
mod machine;
mod one_call;
mod path;
mod solver;
mod term;

pub use calls::{Callee, Calls};
pub use error::Error;
pub use explore::{Aim, Explorer};
pub use limits::Limits;
pub use path::{End, Path, Slip};
pub use solver::Solver;
pub use suitesmith_core as core;
