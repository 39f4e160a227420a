//! Runs one test.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;

use super::process::{Environment, report};
use super::{Frame, Input, Tables, allocator, guard, panics};
use crate::record::sieve::Sieve;
use crate::record::{self, Channels, flags};
use crate::wire::{Look, MOVED, Put, Reader, progress, step};

/// A statement that takes more than this is heavy.
const HEAVY_FUEL: u64 = 5000;
const HEAVY_BYTES: usize = 1 << 18;

pub(super) struct Interpreter {
    tables: &'static Tables,
    frame: Frame,
    record: Vec<u8>,
    environment: Environment,
    pub sieve: Sieve,
}

impl Interpreter {
    pub fn new(tables: &'static Tables) -> Self {
        Self {
            tables,
            frame: Frame::default(),
            record: Vec::new(),
            environment: Environment::save(),
            sieve: Sieve::default(),
        }
    }

    /// With no channel, the test runs with flags alone. It runs again for a full record only if it
    /// passes the sieve, or if it fails and no mutant is to blame.
    pub fn run(
        &mut self,
        test: Reader<'static>,
        channels: Channels,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        report(progress::TESTS).fetch_add(1, Relaxed);
        if channels != Channels::NONE || self.tables.layout.sites as usize > flags::SITES {
            return self.run_once(test, channels, false, out).map(drop);
        }
        let start = out.len();
        if self.run_once(test.clone(), Channels::NONE, true, out)? {
            out.truncate(start);
            self.run_once(test, Channels::DISTANCES, false, out)?;
        }
        Some(())
    }

    /// If it `has_flags`, gives whether the test is worth a full record.
    fn run_once(
        &mut self,
        mut test: Reader<'static>,
        channels: Channels,
        has_flags: bool,
        out: &mut Vec<u8>,
    ) -> Option<bool> {
        let (look, fuel, mutant) = (test.look()?, test.number()?, test.number()?.checked_sub(1));
        let size = test.number()?;
        self.frame.observer.full = look >= Look::Values;
        panics::want_backtrace(look == Look::Backtrace);
        report(progress::REFUSED).store(0, Relaxed);
        allocator::limit(true);
        record::begin_test(channels, fuel, mutant.map(|mutant| mutant as u32));
        guard::begin_test();
        if has_flags {
            flags::start();
        }
        let mut understood = None;
        let ran = catch_unwind(AssertUnwindSafe(|| {
            (self.tables.around)(&mut || understood = self.statements(&mut test, out));
        }));
        let entry = record::end_call();
        allocator::limit(false);
        let end = out.len();
        // The code may have caught the unwinding, or coped with the refusal. A real test would
        // have met neither.
        if let Some(breach) = guard::breach() {
            out.push(breach);
        } else if record::out_of_fuel() {
            out.push(step::OUT_OF_FUEL);
        } else if report(progress::REFUSED).load(Relaxed) != 0 {
            out.push(step::OUT_OF_MEMORY);
        } else if ran.is_ok() {
            understood?;
            out.push(step::COMPLETED);
        } else {
            out.push(step::PANICKED);
            out.number(entry.map_or(0, |site| u64::from(site) + 1));
            panics::write_last(out);
            allocator::limit(true);
            // The first panic is the one reported.
            let _ = catch_unwind(AssertUnwindSafe(|| self.frame.drop_all()));
            allocator::limit(false);
        }
        flags::stop();
        let has_failed = out[end] != step::COMPLETED && mutant.is_none();
        let is_wanted = has_flags && (self.sieve.passes_flags(size) || has_failed);
        guard::end_test();
        self.environment.restore();
        self.frame.clear();
        self.record.clear();
        if !has_flags {
            self.sieve.sift(size);
        }
        record::finish_test(&mut self.record);
        out.bytes(&self.record);
        Some(is_wanted)
    }

    fn statements(&mut self, test: &mut Reader<'static>, out: &mut Vec<u8>) -> Option<()> {
        while !test.0.is_empty() && guard::breach().is_none() {
            self.statement(test, out)?;
        }
        report(progress::STATEMENT).store(self.frame.len() as u64, Relaxed);
        self.frame.drop_all();
        Some(())
    }

    fn statement(&mut self, test: &mut Reader<'static>, out: &mut Vec<u8>) -> Option<()> {
        let frame = &mut self.frame;
        report(progress::STATEMENT).store(frame.len() as u64, Relaxed);
        frame.declare();
        let code = test.number()? as usize;
        if code.is_multiple_of(2) {
            let (mut input, read) = (
                Input(Reader(test.bytes()?)),
                self.tables.types.get(code / 2)?.1,
            );
            // A literal may be text that does not parse. The calls that take it are then skipped.
            if let Ok(value) = catch_unwind(AssertUnwindSafe(|| read(&mut input))) {
                frame.fill(value);
            }
            return Some(());
        }
        frame.keeps = test.byte()? != 0;
        test.bytes()?
            .iter()
            .for_each(|variable| frame.drop_variable(*variable));
        let arguments = test.bytes()?;
        frame.arguments = arguments;
        frame.entry = None;
        frame.observer.class = None;
        frame.observer.value.clear();
        let (fuel, bytes, writes) = (record::fuel_used(), allocator::total(), guard::writes());
        record::begin_call();
        let operation = self.tables.operations.get(code / 2)?;
        let is_done = arguments.iter().all(|it| frame.has(*it)) && operation(frame).is_some();
        if guard::breach().is_some() {
            return Some(());
        }
        if !is_done {
            record::end_call();
            // Later statements count on these being gone.
            arguments
                .iter()
                .filter(|it| *it & MOVED != 0)
                .for_each(|variable| frame.drop_variable(*variable));
            out.push(step::SKIPPED);
            return Some(());
        }
        let is_heavy = record::fuel_used() - fuel > HEAVY_FUEL
            || allocator::total().wrapping_sub(bytes) > HEAVY_BYTES;
        let has_written = guard::writes() != writes;
        out.extend([
            step::DONE,
            u8::from(is_heavy) * step::HEAVY + u8::from(has_written) * step::WROTE,
        ]);
        out.number(frame.entry.map_or(0, |site| u64::from(site) + 1));
        out.push(frame.observer.class.unwrap_or(0));
        out.extend_from_slice(&frame.observer.value);
        Some(())
    }
}
