//! The process that runs tests. Its generated `main` lists the crate's types and operations, and
//! calls [`serve`].
//!
//! Variables live in boxes with every lifetime erased to `'static`. That is sound only because the
//! search sends nothing but sequences that obey moves and borrows.

mod allocator;
mod frame;
#[cfg_attr(
    not(all(target_os = "linux", target_arch = "x86_64")),
    path = "no_guard.rs"
)]
mod guard;
mod interpreter;
mod laws;
mod panics;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod paths;
mod prelude;
mod process;
mod values;

use std::any::Any;
use std::io::{self, BufReader};

pub use allocator::Allocator;
pub use frame::Frame;
pub use laws::*;
pub use prelude::*;
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
pub use process::read_clock;
pub use values::{Input, Observer};

use crate::record::{Channels, Layout};
use crate::wire::{self, Reader};

/// What libtest gives each test.
const STACK_BYTES: usize = 2 << 20;
/// A worker that holds this much between tests asks to be replaced.
const WORN_BYTES: usize = 24 << 20;

pub type Literal = fn(&mut Input) -> Box<dyn Any>;
/// Gives `None` if it declines, as `unwrap` does where it would panic.
pub type Operation = fn(&mut Frame) -> Option<()>;

pub struct Tables {
    pub layout: Layout,
    /// For each type, its [`wire::fact`]s and how to read a literal of it.
    pub types: &'static [(u8, Literal)],
    pub operations: &'static [Operation],
    /// Runs one test, within whatever it needs, such as a runtime.
    pub around: fn(&mut dyn FnMut()),
}

/// Answers requests on the socket that is standard input, until it closes. Standard output is the
/// file to map as shared memory.
pub fn serve(tables: &'static Tables) -> io::Result<()> {
    let socket = process::attach(tables.layout)?;
    panics::install_hook();
    guard::install()?;
    let answer = move || -> io::Result<()> {
        let mut requests = BufReader::with_capacity(1 << 16, &socket);
        let mut interpreter = interpreter::Interpreter::new(tables);
        let mut response = Vec::new();
        wire::begin(&mut response);
        response.extend(tables.types.iter().map(|(facts, _)| facts));
        let mut request = Vec::new();
        loop {
            wire::send(&mut response, &mut &socket)?;
            wire::receive(&mut requests, &mut request)?;
            wire::begin(&mut response);
            respond(&mut interpreter, Reader(&request), &mut response)
                .ok_or(io::ErrorKind::InvalidData)?;
        }
    };
    let thread = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(answer)?;
    thread.join().unwrap_or(Err(io::ErrorKind::Other.into()))
}

fn respond(
    interpreter: &mut interpreter::Interpreter,
    mut request: Reader<'_>,
    response: &mut Vec<u8>,
) -> Option<()> {
    let channels = Channels::from_bits(request.number()? as u32);
    process::skew_clock(request.number()?);
    interpreter.sieve.set(request.bytes()?);
    // Leaked, as its strings are the tests' `&'static str`s.
    let mut tests = Reader(request.0.to_vec().leak());
    while !tests.0.is_empty() {
        interpreter.run(Reader(tests.bytes()?), channels, response)?;
    }
    response.push(u8::from(allocator::live() > WORN_BYTES));
    Some(())
}
