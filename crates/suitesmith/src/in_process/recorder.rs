//! Runs one call with this thread's probes switched on.

use suitesmith_core::Constant;
use suitesmith_core::trace::{Ending, Hit, Trace};
use suitesmith_runtime::record::{self, Channels, Layout, Local, Operand, Sink};

use super::description::Description;
use super::failure::{self, Cause};

pub(super) struct Recorder {
    memory: Local,
    fuel: u64,
    bytes: Vec<u8>,
}

impl Recorder {
    pub(super) fn new(description: &Description, fuel: u64) -> Self {
        let layout = Layout {
            sites: description.table.sites.len() as u32,
            mutants: 0,
        };
        Self {
            memory: Local::new(layout, description.base),
            fuel,
            bytes: Vec::new(),
        }
    }

    pub(super) fn run(&mut self, property: impl FnOnce() -> bool) -> (Trace, Option<Cause>) {
        let channels =
            Channels::DISTANCES | Channels::OPERANDS | Channels::VECTORS | Channels::COST;
        self.bytes.clear();
        let cause = self.memory.scope(|| {
            record::begin_test(channels, self.fuel, None);
            let cause = failure::catch(property);
            let dry = record::out_of_fuel().then_some(Cause::OutOfFuel);
            record::finish_test(&mut self.bytes);
            dry.or(cause)
        });
        let mut reader = Reader(Trace::default());
        record::read(&self.bytes, &mut reader).expect("the runtime reads what it wrote");
        if cause.is_some() {
            reader.0.ending = Ending::Failed;
        }
        (reader.0, cause)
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
