//! Where a panic came from, and what it said.

use std::backtrace::Backtrace;
use std::panic::{self, PanicHookInfo};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::{allocator, guard};
use crate::wire::Put;

const MAX_MESSAGE: usize = 400;

static WANTS_BACKTRACE: AtomicBool = AtomicBool::new(false);
static LAST: Mutex<(String, Vec<(String, u32)>)> = Mutex::new((String::new(), Vec::new()));

pub(super) fn install_hook() {
    panic::set_hook(Box::new(note));
}

pub(super) fn want_backtrace(wanted: bool) {
    WANTS_BACKTRACE.store(wanted, Relaxed);
}

fn note(panic: &PanicHookInfo<'_>) {
    let message = panic.payload_as_str().unwrap_or_default();
    let message = message[..message.floor_char_boundary(MAX_MESSAGE)].to_owned();
    let mut places: Vec<_> = panic
        .location()
        .map(|at| (at.file().to_owned(), at.line()))
        .into_iter()
        .collect();
    if WANTS_BACKTRACE.load(Relaxed) {
        allocator::limit(false);
        guard::allow_reading();
        places.extend(
            Backtrace::force_capture()
                .to_string()
                .lines()
                .filter_map(place),
        );
    }
    *LAST.lock().unwrap_or_else(PoisonError::into_inner) = (message, places);
}

/// Reads `at file:line:column`.
fn place(line: &str) -> Option<(String, u32)> {
    let mut parts = line
        .trim_start()
        .strip_prefix("at ")?
        .rsplitn(3, ':')
        .skip(1);
    let number = parts.next()?.parse().ok()?;
    Some((parts.next()?.to_owned(), number))
}

pub(super) fn write_last(out: &mut Vec<u8>) {
    let (message, places) =
        std::mem::take(&mut *LAST.lock().unwrap_or_else(PoisonError::into_inner));
    out.bytes(message.as_bytes());
    out.number(places.len() as u64);
    for (file, line) in places {
        out.bytes(file.as_bytes());
        out.number(line.into());
    }
}
