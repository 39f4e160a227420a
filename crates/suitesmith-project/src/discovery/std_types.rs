//! The types of the standard library's that best meet its own traits, and tokio's.

use crate::library::Library;
use crate::syntax::{Head, Ty};

pub fn meeting(library: &Library, bound: &Ty) -> Option<Vec<Ty>> {
    let std = |path: &str, args: &[Ty]| Ty::std(path, args.to_vec());
    let byte = Ty::primitive("u8");
    let argument = bound
        .first_arg()
        .cloned()
        .unwrap_or_else(|| Ty::primitive("i32"));
    let item = bound.binding("Item").unwrap_or(&argument);
    Some(match bound.path()?.strip_prefix("std::")? {
        "ops::Fn" | "ops::FnMut" | "ops::FnOnce" => {
            vec![Ty::new(
                Head::Closure { pointer: false },
                [argument, bound.binding("Output")?.clone()],
            )]
        }
        "convert::AsRef" | "borrow::Borrow" | "convert::AsMut" => match &argument.head {
            Head::Slice => vec![argument.first_arg()?.vec()],
            _ if argument.std_name() == Some("Path") && library.surroundings.has_scratch => {
                vec![std("path::PathBuf", &[])]
            }
            _ if argument.is_unsized() => vec![Ty::str_ref()],
            _ if bound.name() == "Borrow" => vec![argument],
            _ => return None,
        },
        "convert::Into" | "convert::TryInto" => {
            let from = std("convert::From", &[]);
            let sources = library.impls_of(&from).filter(|it| it.subject == argument);
            let sources = sources.filter_map(|it| it.of.as_ref()?.first_arg().map(Ty::erased));
            let mut sources: Vec<Ty> = sources
                .filter(|source| !source.is_generic())
                .take(2)
                .collect();
            match argument.std_name() {
                Some("OsString") => {
                    sources = vec![Ty::sampled(library.surroundings.words.iter().cloned())]
                }
                Some("PathBuf") if library.surroundings.has_scratch => sources = vec![argument],
                Some("String" | "PathBuf") => sources = vec![Ty::str_ref()],
                _ => sources.push(argument),
            }
            sources
        }
        "iter::IntoIterator" | "iter::Extend" => vec![item.vec()],
        "iter::Iterator" | "iter::DoubleEndedIterator" | "iter::ExactSizeIterator" => {
            vec![std("vec::IntoIter", std::slice::from_ref(item))]
        }
        "io::Read" | "io::BufRead" | "io::Seek" => vec![std("io::Cursor", &[byte.vec()])],
        // The second fills up, which is the only way to the error paths.
        "io::Write" => vec![
            byte.vec(),
            std("io::Cursor", &[std("boxed::Box", &[byte.slice()])]),
        ],
        "future::Future" => {
            let output = bound.binding("Output").cloned().unwrap_or_else(Ty::unit);
            vec![std("future::Ready", &[output])]
        }
        "fmt::Write" => vec![Ty::string()],
        "hash::Hasher" => vec![std("hash::DefaultHasher", &[])],
        "hash::BuildHasher" => vec![std(
            "hash::BuildHasherDefault",
            &[std("hash::DefaultHasher", &[])],
        )],
        "error::Error" => vec![std("fmt::Error", &[])],
        "ops::RangeBounds" => {
            let bound = std("ops::Bound", std::slice::from_ref(&argument));
            vec![
                std("ops::Range", &[argument]),
                Ty::new(Head::Tuple, [bound.clone(), bound]),
            ]
        }
        _ => return None,
    })
}

/// Memory in place of what tokio reads from or writes to.
pub fn pipes(library: &Library, bounds: &[Ty]) -> Option<Vec<Ty>> {
    let has = |names: &[&str]| {
        bounds
            .iter()
            .filter_map(|it| library.known_as(it)?.strip_prefix("tokio::"))
            .any(|it| names.contains(&it))
    };
    let bytes = Ty::primitive("u8").vec();
    let cursor = Ty::std("io::Cursor", [bytes.clone()]);
    let reads = has(&[
        "AsyncRead",
        "AsyncBufRead",
        "AsyncReadExt",
        "AsyncBufReadExt",
    ]);
    Some(match (reads, has(&["AsyncWrite", "AsyncWriteExt"])) {
        (true, true) => {
            let join = library.surroundings.path("tokio", "io::Join")?;
            let is_there = library.known_as.contains_key(&*join);
            vec![if is_there {
                Ty::named(&join, [cursor, bytes])
            } else {
                cursor
            }]
        }
        (true, false) => vec![cursor],
        (false, true) => vec![bytes],
        (false, false) => return None,
    })
}
