//! Lowered code, run symbolically, beside the same code as rustc compiles it.

use std::panic;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use suitesmith_core::sequence::Value;
use suitesmith_core::sites::{FunctionId, SiteTable};
use suitesmith_instrument::{InstrumentedCrate, Options, lower};
use suitesmith_symbolic::{End, Limits, Path, ir};

use crate::harness::{CFG, files};

#[allow(clippy::all)]
#[path = "../programs/subset.rs"]
mod subset;

const SUBSET: &str = include_str!("../programs/subset.rs");

type Native = fn(i32, u8, &[u8], &str) -> i64;

macro_rules! functions {
    ($($name:ident)*) => { &[$((stringify!($name), subset::$name)),*] };
}

const FUNCTIONS: &[(&str, Native)] =
    functions!(arithmetic enums results options loops slices mutation iterators text recursion);

struct Lowered {
    table: SiteTable,
    program: ir::Program,
}

impl Lowered {
    fn new(edition: u16, sources: &[(&str, &str)]) -> Self {
        let (files, options) = (files(sources), Options::new(edition, CFG));
        let table = InstrumentedCrate::new(files.clone(), &options)
            .unwrap()
            .table()
            .clone();
        Self {
            program: lower(&files, &options, &table).unwrap(),
            table,
        }
    }

    fn of(text: &str) -> Self {
        Self::new(2024, &[("lib.rs", text)])
    }

    fn id(&self, name: &str) -> FunctionId {
        self.table
            .functions
            .iter()
            .position(|it| it.name == name)
            .unwrap() as FunctionId
    }

    fn run(&self, name: &str, arguments: &[Value]) -> Path {
        Path::of(&self.program, self.id(name), arguments, Limits::default()).unwrap()
    }

    fn end(&self, name: &str, argument: i128) -> End {
        self.run(name, &[Value::Integer(argument)]).end
    }
}

static LOWERED: LazyLock<Lowered> = LazyLock::new(|| Lowered::of(SUBSET));

/// The result, or `None` for a panic.
fn predicted(path: &Path) -> Option<i64> {
    match &path.end {
        End::Returned(Value::Integer(number)) => Some(*number as i64),
        End::Panicked(_) | End::Slipped(..) => None,
        other => panic!("{other:?} for {:?}", path.inputs),
    }
}

#[test]
fn the_sample_lies_inside_the_subset() {
    for (name, _) in FUNCTIONS {
        assert_eq!(LOWERED.program.obstacle(LOWERED.id(name)), None);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn lowered_code_computes_what_compiled_code_does(
        a in prop_oneof![-30..30_i32, any::<i32>()],
        b in prop_oneof![0..6_u8, any::<u8>()],
        bytes in prop::collection::vec(prop_oneof![0..8_u8, any::<u8>()], 0..6),
        text in "(0x)?[0-9a-gQ]{0,3}",
    ) {
        let items = bytes.iter().map(|byte| Value::Integer((*byte).into())).collect();
        let arguments = [Value::Integer(a.into()), Value::Integer(b.into()), Value::Sequence(items), Value::Text(text.as_str().into())];
        for (name, native) in FUNCTIONS {
            let real = panic::catch_unwind(|| native(a, b, &bytes, &text)).ok();
            prop_assert_eq!(predicted(&LOWERED.run(name, &arguments)), real, "{}", name);
        }
    }
}

#[test]
fn a_construct_outside_the_subset_ends_only_the_paths_that_reach_it() {
    let lowered = Lowered::of(
        "fn f(n: u8) -> u8 {\n if n > 9 { return g(n) }\n n }\nfn g(n: u8) -> u8 { (n as f32).sqrt() as u8 }",
    );
    assert_eq!(lowered.end("f", 3), End::Returned(Value::Integer(3)));
    let End::Unsupported(obstacle) = lowered.end("f", 10) else {
        panic!("it went on")
    };
    assert_eq!(
        (obstacle.span.start.line, &*obstacle.reason),
        (4, "floating point")
    );
    assert_eq!(
        lowered.program.obstacle(lowered.id("f")).unwrap().reason,
        "floating point"
    );
}

#[test]
fn what_only_looks_like_the_subset_is_refused() {
    for body in [
        "let a = Odd(n); (a == Odd(1)) as u8",
        "(Odd(n) + Odd(1)).0",
        "other::min(n, 1)",
        "let wrapped: Odd = n.into(); 0",
        "assert!(n > 0); n",
        "[n, 2].get(0..1).is_some() as u8",
        "\"a\".starts_with('a') as u8",
        "unsafe { COUNT }",
    ] {
        let items =
            "struct Odd(u8); static mut COUNT: u8 = 0; macro_rules! assert { ($e:expr) => {} }";
        let lowered = Lowered::of(&format!("{items} fn f(n: u8) -> u8 {{ {body} }}"));
        assert!(
            lowered.program.obstacle(lowered.id("f")).is_some(),
            "{body}"
        );
        assert!(matches!(lowered.end("f", 1), End::Unsupported(_)), "{body}");
    }
}

#[test]
fn names_are_followed_through_files_imports_and_cycles_of_globs() {
    let root = "mod a; #[path = \"odd/place.rs\"] mod b; pub use a::*; pub use b::*; use a::inner::one as uno;
        fn one() -> u8 { 100 }
        fn f(n: u8) -> u8 { n + uno() + one() + b::two() + ten() }";
    let lowered = Lowered::new(
        2015,
        &[
            ("src/lib.rs", root),
            (
                "src/a.rs",
                "pub mod inner; pub use b::*; pub fn ten() -> u8 { 10 }",
            ),
            (
                "src/a/inner/mod.rs",
                "pub fn one() -> u8 { super::super::one() / 100 }",
            ),
            (
                "src/odd/place.rs",
                "pub use a::*; pub fn two() -> u8 { std::cmp::min(inner::one() * 2, std::u8::MAX) }",
            ),
        ],
    );
    assert_eq!(lowered.end("f", 0), End::Returned(Value::Integer(113)));
}

#[test]
fn endless_and_enormous_code_meets_a_limit() {
    let chain = "n + ".repeat(2000);
    let lowered = Lowered::of(&format!(
        "fn spin(_: u8) {{ loop {{}} }} fn dive(n: u8) -> u8 {{ dive(n) }} fn grow(_: u8) -> usize {{ vec![0_u8; usize::MAX].len() }}
        fn long(n: u8) -> u8 {{ {chain} n }}"
    ));
    for name in ["spin", "dive", "grow"] {
        assert!(matches!(lowered.end(name, 0), End::Bounded(_)), "{name}");
    }
    assert!(matches!(lowered.end("long", 0), End::Unsupported(_)));
}

mod solver {
    use std::collections::BTreeSet;
    use std::time::{Duration, Instant};

    use suitesmith_core::sites::SiteKind;
    use suitesmith_symbolic::{Aim, Explorer, Slip, Solver};

    use super::*;
    use crate::harness::Probed;

    fn explore(lowered: &Lowered, name: &str, aim: Aim) -> Vec<Path> {
        let mut limits = Limits::default();
        limits.length = 5;
        let explorer = Explorer::function(&lowered.program, lowered.id(name), limits).unwrap();
        explorer
            .aim(aim)
            .finish(&mut Solver::z3().unwrap())
            .unwrap()
    }

    fn source(value: &Value) -> String {
        match value {
            Value::Integer(number) => number.to_string(),
            Value::Text(text) => format!("{text:?}"),
            list => format!(
                "&[{}]",
                Vec::from_iter(list.parts().iter().map(source)).join(", ")
            ),
        }
    }

    #[test]
    #[ignore = "needs z3"]
    fn solved_inputs_take_the_predicted_paths_in_probed_code_and_cover_it() {
        let (mut cases, mut paths) = (Vec::new(), Vec::new());
        for (name, _) in FUNCTIONS {
            for path in explore(&LOWERED, name, Aim::Paths) {
                cases.push(format!(
                    "{name}({})",
                    Vec::from_iter(path.inputs.iter().map(source)).join(", ")
                ));
                paths.push(path);
            }
        }
        let probed = Probed::of(SUBSET, &Vec::from_iter(cases.iter().map(String::as_str)));
        let table = probed.table();
        let is_compound = |site: u32| {
            table.decisions[table.sites[site as usize].decision.unwrap() as usize]
                .conditions
                .len()
                > 1
        };
        for (index, (case, path)) in cases.iter().zip(&paths).enumerate() {
            let (printed, trace) = probed.run([index], None);
            assert_eq!(printed[0].parse().ok(), predicted(path), "{case}");
            let hits = trace
                .hits
                .iter()
                .filter(|hit| table.sites[hit.site as usize].kind == SiteKind::Condition);
            let taken = hits.flat_map(|hit| {
                [false, true]
                    .map(|it| (hit.distances[usize::from(it)] == 0.0).then_some((hit.site, it)))
            });
            assert_eq!(
                BTreeSet::from_iter(taken.flatten()),
                path.outcomes,
                "{case}"
            );
            let vectors = path
                .vectors
                .iter()
                .copied()
                .filter(|(site, _)| is_compound(*site));
            assert_eq!(
                BTreeSet::from_iter(trace.vectors),
                vectors.collect(),
                "{case}"
            );
        }

        let taken: BTreeSet<_> = paths.iter().flat_map(|path| &path.outcomes).collect();
        let conditions = table.decisions.iter().flat_map(|it| &it.conditions);
        let outcomes = conditions.flat_map(|it| [(it.site, false), (it.site, true)]);
        let missed: Vec<_> = outcomes
            .filter(|it| !taken.contains(it))
            .map(|(site, it)| (probed.text(site), it))
            .collect();
        assert_eq!(missed, []);
    }

    #[test]
    #[ignore = "needs z3"]
    fn each_slip_is_found_once() {
        let lowered = Lowered::of(
            "fn f(a: i8, b: i8, s: &[i8]) -> i8 { let mut t = a / b; for x in s { t += x } t.checked_neg().unwrap() ^ s[2] }",
        );
        let slip = |path: Path| match path.end {
            End::Slipped(span, slip) => Some((span.start.column, slip)),
            _ => None,
        };
        let slips: BTreeSet<_> = explore(&lowered, "f", Aim::Paths)
            .into_iter()
            .filter_map(slip)
            .collect();
        let kinds: Vec<_> = slips.into_iter().map(|(_, slip)| slip).collect();
        assert_eq!(
            kinds,
            [
                Slip::Overflow,
                Slip::Division,
                Slip::Overflow,
                Slip::Unwrap,
                Slip::Index
            ]
        );
    }

    #[test]
    #[ignore = "needs z3"]
    fn four_conditions_take_five_tests() {
        let lowered = Lowered::of(
            "fn f(a: u8, b: u8, c: bool) -> bool { (a == 3 || b > 200) && (c || a ^ b == 77) }",
        );
        let paths = explore(&lowered, "f", Aim::McDc);
        let decision = &lowered.table.decisions[0];
        let vectors = paths.iter().flat_map(|path| &path.vectors);
        let vectors: Vec<_> = vectors
            .map(|(_, values)| decision.vector(*values).unwrap())
            .collect();
        let shown = vectors
            .iter()
            .flat_map(|a| vectors.iter().filter_map(|b| a.independent(b)));
        assert_eq!((BTreeSet::from_iter(shown).len(), paths.len()), (4, 5));
    }

    #[test]
    #[ignore = "needs z3"]
    fn a_query_that_is_too_hard_is_given_up_and_the_rest_go_on() {
        let lowered = Lowered::of(
            "fn f(p: u64, q: u64, r: u8) -> u8 {
                let factors = (p as u128).wrapping_mul(q as u128) == 0xc3a5_c85c_97cb_3127 * 0xb492_b66f_be98_f273;
                if factors { 1 } else if r == 77 { 2 } else { 3 }
            }",
        );
        let mut solver = Solver::z3().unwrap().timeout(Duration::from_millis(500));
        let mut explorer = Explorer::function(&lowered.program, 0, Limits::default()).unwrap();
        solver.set_deadline(Some(Instant::now()));
        assert_eq!(
            (
                explorer.finish(&mut solver).unwrap().len(),
                solver.queries()
            ),
            (1, 0)
        );
        solver.set_deadline(None);
        let paths = explorer.finish(&mut solver).unwrap();
        assert_eq!(paths[0].end, End::Returned(Value::Integer(2)));
        assert!(solver.undecided() == 2 && !explorer.is_exhaustive());
    }

    #[test]
    #[ignore = "needs z3"]
    fn an_undecided_query_is_asked_again_while_there_is_time() {
        let lowered = Lowered::of(
            "fn f(p: u16, q: u16) -> u8 { if p as u64 * q as u64 == 1009 * 1013 { 1 } else { 2 } }",
        );
        let mut solver = Solver::z3().unwrap().timeout(Duration::from_millis(1));
        solver.set_deadline(Some(Instant::now() + Duration::from_secs(600)));
        let mut explorer = Explorer::function(&lowered.program, 0, Limits::default()).unwrap();
        let paths = explorer.finish(&mut solver).unwrap();
        assert!(
            paths
                .iter()
                .any(|it| it.end == End::Returned(Value::Integer(1)))
        );
        assert!(solver.undecided() > 0 && explorer.is_exhaustive());
    }
}
