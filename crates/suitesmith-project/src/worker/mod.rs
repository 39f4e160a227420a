//! The worker: a program that links the library, and runs any test that it is sent.

mod codec;
mod compile;
mod machine;
mod pool;
mod process;
mod source;
mod values;

pub(crate) use compile::compile;
pub(crate) use machine::Machine;
pub(crate) use pool::Pool;
pub(crate) use process::Launcher;
