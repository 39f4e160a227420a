//! How values of the standard library's types are written down and taken apart.

use super::forms::{Case, List, Syntax, primitive};
use super::library::Library;
use super::spelling::Speller;
use super::ty::{Head, Ty};

pub(super) fn standard(library: &Library, ty: &Ty) -> Option<Syntax> {
    let name = ty.std_name()?;
    let path = format!("«{}»", ty.path()?);
    let qualifier = Speller::for_tests(library).qualifier(ty);
    let args: Vec<Ty> = ty.type_args().cloned().collect();
    let one = |case: Case| Some(Syntax::Variants(vec![case]));
    let bounded = |name, min, max| Ty::leaf(Head::Bounded(name, min, max));
    let enumeration = |prefix: &str, cases: &[(&str, &[Ty])]| {
        let case = |(name, fields): &(&str, &[Ty])| {
            let call = if fields.is_empty() { "" } else { "($a0)" };
            let typed = match qualifier.split_once("::<") {
                Some((_, arguments)) if fields.len() < args.len() => {
                    Some(format!("{prefix}{name}::<{arguments}{call}"))
                }
                _ => None,
            };
            Case {
                typed,
                ..Case::matched(name, &format!("{prefix}{name}{call}"), fields)
            }
        };
        Some(Syntax::Variants(cases.iter().map(case).collect()))
    };
    let collection = |element: Ty, build: String, ordered| {
        Some(Syntax::Sequence {
            element,
            kind: List::Collection { build, ordered },
        })
    };
    let byte = Ty::primitive("u8");
    match (name, &args[..]) {
        ("String", _) => Some(Syntax::Text(Some("String::from($a0)".to_owned()))),
        ("Box" | "Rc" | "Arc" | "Cow", [inner]) if inner.is_primitive("str") => {
            Some(Syntax::Text(Some(format!("{qualifier}::from($a0)"))))
        }
        ("Box" | "Rc" | "Arc" | "Cow", [inner]) if inner.head == Head::Slice => collection(
            inner.first_arg()?.clone(),
            format!("{qualifier}::from(vec!$a0)"),
            true,
        ),
        ("Box" | "Rc" | "Arc", [inner]) if !inner.is_unsized() => {
            one(Case::built(format!("{path}::new($a0)"), &args).seen("_", &["&**v"]))
        }
        ("Cell" | "RefCell" | "Mutex" | "RwLock", [_]) => {
            one(Case::built(format!("{path}::new($a0)"), &args))
        }
        ("Wrapping" | "Saturating" | "Reverse", [_]) => {
            one(Case::matched("", &format!("{path}($a0)"), &args))
        }
        ("Vec", [element]) => Some(Syntax::Sequence {
            element: element.clone(),
            kind: List::Vec,
        }),
        ("VecDeque" | "BTreeSet" | "LinkedList" | "HashSet" | "BinaryHeap", [element]) => {
            let ordered = !matches!(name, "HashSet" | "BinaryHeap");
            collection(element.clone(), format!("{qualifier}::from($a0)"), ordered)
        }
        ("BTreeMap" | "HashMap", [_, _]) => collection(
            Ty::new(Head::Tuple, args.clone()),
            format!("{qualifier}::from($a0)"),
            false,
        ),
        ("IntoIter", [element]) if ty.path() == Some("std::vec::IntoIter") => {
            one(Case::built("$v0.into_iter()", &[element.vec()]))
        }
        ("Cursor", [inner]) if *inner == byte.vec() => {
            one(Case::built(format!("{path}::new($a0)"), &args))
        }
        ("Cursor", [inner]) if inner.std_name() == Some("Box") => one(Case::built(
            format!("{path}::new(vec![0_u8; $a0].into_boxed_slice())"),
            &[bounded("usize", 0, 128)],
        )),
        ("Option", [_]) => enumeration("", &[("None", &[]), ("Some", &args)]),
        ("Result", [_, _]) => enumeration("", &[("Ok", &args[..1]), ("Err", &args[1..])]),
        ("Bound", [_]) => enumeration(
            &format!("{path}::"),
            &[("Unbounded", &[]), ("Included", &args), ("Excluded", &args)],
        ),
        ("Ordering", _) if ty.path() == Some("std::cmp::Ordering") => enumeration(
            &format!("{path}::"),
            &[("Less", &[]), ("Equal", &[]), ("Greater", &[])],
        ),
        ("Range", [end]) => {
            one(Case::built("$a0..$a1", &[end.clone(), end.clone()])
                .seen("_", &["&v.start", "&v.end"]))
        }
        ("RangeInclusive", [end]) => one(Case::built("$a0..=$a1", &[end.clone(), end.clone()])
            .seen("_", &["v.start()", "v.end()"])),
        ("RangeFrom", [_]) => one(Case::built("$a0..", &args)),
        ("RangeTo", [_]) => one(Case::built("..$a0", &args)),
        ("RangeToInclusive", [_]) => one(Case::built("..=$a0", &args)),
        ("RangeFull", _) => one(Case::built("..", &[])),
        ("PhantomData", _) => one(Case::built(qualifier, &[])),
        ("PathBuf" | "OsString", _) => {
            one(Case::built(format!("{path}::from($a0)"), &[Ty::str_ref()]))
        }
        ("Ipv4Addr", _) => {
            let octets = [
                "&v.octets()[0]",
                "&v.octets()[1]",
                "&v.octets()[2]",
                "&v.octets()[3]",
            ];
            one(
                Case::built(format!("{path}::new($a0, $a1, $a2, $a3)"), &vec![byte; 4])
                    .seen("_", &octets),
            )
        }
        ("NonZero", [integer]) => {
            let Syntax::Integer(_, max) = primitive(integer.name()) else {
                return None;
            };
            let names = [
                "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128",
                "isize",
            ];
            let positive = bounded(
                names.into_iter().find(|name| *name == integer.name())?,
                1,
                max,
            );
            one(
                Case::built(format!("{qualifier}::new($a0).unwrap()"), &[positive])
                    .seen("_", &["&v.get()"]),
            )
        }
        ("Duration", _) => Some(Syntax::Variants(durations("", "v", &Ty::primitive("u64")))),
        ("SystemTime", _) => {
            // Far enough for any calendar, and too near to overflow the clock.
            let seconds = bounded("u64", 0, 1 << 39);
            let since = "v.duration_since(«std::time::UNIX_EPOCH»).unwrap()";
            let mut cases = durations("«std::time::UNIX_EPOCH» + ", since, &seconds);
            for (pattern, _) in cases.iter_mut().filter_map(|case| case.parts.as_mut()) {
                *pattern = pattern.replace("_ if", "_ if *v >= «std::time::UNIX_EPOCH» &&");
            }
            cases.push(Case::built(
                "«std::time::UNIX_EPOCH» - «std::time::Duration»::from_secs($a0)",
                &[bounded("u64", 1, 9999)],
            ));
            Some(Syntax::Variants(cases))
        }
        _ => None,
    }
}

fn durations(prefix: &str, value: &str, seconds: &Ty) -> Vec<Case> {
    let nanos = Ty::leaf(Head::Bounded("u32", 0, 999_999_999));
    let (whole, part) = (
        format!("&{value}.as_secs()"),
        format!("&{value}.subsec_nanos()"),
    );
    vec![
        Case::built(
            format!("{prefix}«std::time::Duration»::from_secs($a0)"),
            std::slice::from_ref(seconds),
        )
        .seen(&format!("_ if *{part} == 0"), &[&whole]),
        Case::built(
            format!("{prefix}«std::time::Duration»::new($a0, $a1)"),
            &[seconds.clone(), nanos],
        )
        .seen("_ if true", &[&whole, &part]),
    ]
}
