use std::cell::Cell;
use std::rc::Rc;

use suitesmith_core::vector::{Domain, Scalar, Vectors};
use suitesmith_search::algorithms::Memetic;
use suitesmith_search::{Algorithm, Budget, Halt, Runner, Search};

/// Random search that counts its own evaluations.
struct Counted(Rc<Cell<u64>>);

impl Algorithm<Vectors> for Counted {
    fn step(&mut self, search: &mut Search<'_, Vectors>) -> Result<(), Halt> {
        let before = search.evaluations();
        let result = search.populate(50);
        self.0.set(self.0.get() + search.evaluations() - before);
        result.map(drop)
    }
}

#[test]
fn local_search_keeps_to_its_share_of_a_small_budget() {
    let vectors = Vectors::new(
        [Domain::Integer {
            min: 0,
            max: 1 << 40,
        }; 30],
    )
    .unwrap();
    let fitness = |it: &Vec<Scalar>| 1.0 + it.iter().map(|x| x.real()).sum::<f64>();
    let own = Rc::new(Cell::new(0));
    let mut algorithm = Memetic::new(Counted(Rc::clone(&own)));
    let mut runner = Runner::new(Budget::evaluations(1000));
    runner.minimise(&mut algorithm, &vectors, fitness).unwrap();
    assert!((850..860).contains(&own.get()), "{}", own.get());
}
