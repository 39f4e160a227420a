//! Runs one call with this thread's probes switched on.

use suitesmith_core::Constant;
use suitesmith_core::trace::{Ending, Hit, Trace};
use suitesmith_runtime::record::{self, Channels, Layout, Local, Operand, Sink};

use super::description::{Description, original};
use super::failure::{self, Cause, Verdict};

pub(super) struct Recorder {
    memory: Local,
    fuel: u64,
    bytes: Vec<u8>,
    copy: Option<&'static str>,
}

impl Recorder {
    pub(super) fn new(description: &Description, fuel: u64) -> Self {
        let layout = Layout {
            sites: description.table.sites.len() as u32,
            mutants: 0,
        };
        let programs = &description.programs;
        let mut memory = Local::new(layout, programs.first().map_or(0, |(base, _)| *base));
        for (base, sites) in programs.iter().skip(1) {
            memory.include(*base, sites.clone());
        }
        Self {
            memory,
            fuel,
            bytes: Vec::new(),
            copy: description.copy,
        }
    }

    /// A call that does not hold covers nothing, but still guides.
    pub(super) fn run(&mut self, call: impl FnOnce() -> Verdict) -> (Trace, Verdict) {
        let channels =
            Channels::DISTANCES | Channels::OPERANDS | Channels::VECTORS | Channels::COST;
        self.bytes.clear();
        let mut verdict = self.memory.scope(|| {
            record::begin_test(channels, self.fuel, None);
            let verdict = failure::catch(call).unwrap_or_else(Verdict::Fails);
            let is_dry = record::out_of_fuel();
            record::finish_test(&mut self.bytes);
            if is_dry {
                Verdict::Fails(Cause::OutOfFuel)
            } else {
                verdict
            }
        });
        if let Verdict::Fails(Cause::Panic { location, .. }) = &mut verdict {
            *location = original(location, self.copy).to_owned();
        }
        let mut reader = Reader(Trace::default());
        record::read(&self.bytes, &mut reader).expect("the runtime reads what it wrote");
        if verdict != Verdict::Holds {
            reader.0.ending = Ending::Failed;
        }
        (reader.0, verdict)
    }
}

struct Reader(Trace);

impl Sink for Reader {
    fn hit(&mut self, hit: record::Hit) {
        self.0.hits.push(Hit {
            site: hit.site,
            count: hit.count,
            distances: hit.distances,
            direct: hit.direct,
        });
    }

    fn operands(&mut self, left: Operand, right: Operand) {
        self.0.operands.push((constant(left), constant(right)));
    }

    fn vector(&mut self, site: u32, values: u64) {
        self.0.vectors.push((site, values));
    }

    fn cost(&mut self, cost: record::Cost) {
        let own = &mut self.0.cost;
        own.iterations = cost.iterations;
        own.calls = cost.calls;
        own.statements = cost.statements;
    }
}

fn constant(operand: Operand) -> Constant {
    match operand {
        Operand::Integer(number) => Constant::Integer(number),
        Operand::Float(number) => Constant::Float(number),
        Operand::Char(character) => Constant::Char(character),
        Operand::Text(text) => Constant::Text(text.into()),
        Operand::Bytes(bytes) => Constant::Bytes(bytes.into()),
    }
}
