//! From the memory that a test process shared to its trace.

use std::ops::Range;

use suitesmith_core::trace::{Hit, Trace};
use suitesmith_runtime::record::{self, End, Layout, Sink};

use crate::instrumented::Instrumented;

#[derive(Default)]
pub(super) struct Record {
    pub trace: Trace,
    pub end: End,
}

impl Record {
    pub fn read(memory: &[u8], layout: Layout) -> Self {
        let mut record = Self::default();
        // Whatever `salvage` gives can be read.
        let _ = record::read(&record::salvage(memory, layout), &mut record);
        record
    }
}

/// What a trace says of one package, by the ids of its own table.
pub(super) fn part_of(mut trace: Trace, code: &Instrumented) -> Trace {
    let hits = trace.hits.into_iter().map(|hit| (hit.site, hit));
    let hits = own_sites(hits, code).into_iter();
    trace.hits = hits.map(|(site, hit)| Hit { site, ..hit }).collect();
    trace.vectors = own_sites(trace.vectors, code);
    trace.paths = own_sites(trace.paths, code);
    trace.infections = within(trace.infections, code.offset.mutants..code.layout().mutants);
    trace
}

/// The same for anything that is known of sites.
pub(super) fn own_sites<T>(
    pairs: impl IntoIterator<Item = (u32, T)>,
    code: &Instrumented,
) -> Vec<(u32, T)> {
    within(pairs, code.offset.sites..code.layout().sites)
}

fn within<T>(pairs: impl IntoIterator<Item = (u32, T)>, ids: Range<u32>) -> Vec<(u32, T)> {
    let own = pairs.into_iter().filter(|(id, _)| ids.contains(id));
    own.map(|(id, it)| (id - ids.start, it)).collect()
}

impl Sink for Record {
    fn hit(&mut self, hit: record::Hit) {
        self.trace.hits.push(Hit {
            site: hit.site,
            count: hit.count,
            distances: hit.distances,
            direct: hit.direct,
        });
    }

    fn infection(&mut self, mutant: u32, distance: f64) {
        self.trace.infections.push((mutant, distance));
    }

    fn vector(&mut self, site: u32, values: u64) {
        self.trace.vectors.push((site, values));
    }

    fn path(&mut self, site: u32, id: u64) {
        self.trace.paths.push((site, id));
    }

    fn end(&mut self, end: End) {
        self.end = end;
    }
}
