//! Search in this very process, with every test on a thread of its own.

mod attribute;
mod bytes;
mod evidence;
mod inputs;
mod search;
mod strategy;
mod valid_code;
