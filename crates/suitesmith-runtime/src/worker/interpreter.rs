//! Runs one test.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;

use super::process::{Environment, report};
use super::{Frame, Input, Tables, allocator, guard, panics};
use crate::record::{self, Channels};
use crate::wire::{Look, MOVED, Put, Reader, progress, step};

/// A statement that takes more than this is heavy.
const HEAVY_FUEL: u64 = 5000;
const HEAVY_BYTES: usize = 1 << 18;

pub(super) struct Interpreter {
    tables: &'static Tables,
    frame: Frame,
    record: Vec<u8>,
    environment: Environment,
}

impl Interpreter {
    pub fn new(tables: &'static Tables) -> Self {
        Self {
            tables,
            frame: Frame::default(),
            record: Vec::new(),
            environment: Environment::save(),
        }
    }

    pub fn run(
        &mut self,
        mut test: Reader<'static>,
        channels: Channels,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        let (look, fuel, mutant) = (test.look()?, test.number()?, test.number()?.checked_sub(1));
        self.frame.observer.full = look >= Look::Values;
        panics::want_backtrace(look == Look::Backtrace);
        report(progress::TESTS).fetch_add(1, Relaxed);
        report(progress::REFUSED).store(0, Relaxed);
        allocator::limit(true);
        record::begin_test(channels, fuel, mutant.map(|mutant| mutant as u32));
        guard::begin_test();
        let mut understood = None;
        let ran = catch_unwind(AssertUnwindSafe(|| {
            (self.tables.around)(&mut || understood = self.statements(&mut test, out));
        }));
        let entry = record::end_call();
        allocator::limit(false);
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
        guard::end_test();
        self.environment.restore();
        self.frame.clear();
        self.record.clear();
        record::finish_test(&mut self.record);
        out.bytes(&self.record);
        Some(())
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
