//! The command line, run as a user runs it.

#[cfg(unix)]
mod cases;
#[cfg(unix)]
mod compare;
#[cfg(unix)]
mod generate;
#[cfg(unix)]
mod locks;
mod rank;
#[cfg(unix)]
mod real;
#[cfg(unix)]
mod released;
#[cfg(unix)]
mod support;
#[cfg(unix)]
mod trial;
