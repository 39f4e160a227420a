//! The part of a summary that lists the code which counts in no figure.

use std::collections::BTreeMap;

use suitesmith::core::sites::{Omission, Unmeasured};

use crate::text::{heading, printable};

/// The most items that are named for one reason.
const SHOWN: usize = 3;

pub fn text(unmeasured: &[Unmeasured]) -> String {
    let mut by_reason = BTreeMap::<Omission, Vec<&Unmeasured>>::new();
    for item in unmeasured {
        by_reason.entry(item.reason).or_default().push(item);
    }
    let mut text = String::new();
    text.extend((!unmeasured.is_empty()).then(|| heading("Not measured")));
    for (reason, items) in by_reason {
        for it in items.iter().take(SHOWN) {
            text += &printable(&format!("  {}:{} {} {reason}", it.file, it.line, it.item));
            text += "\n";
        }
        if let Some(more @ 1..) = items.len().checked_sub(SHOWN) {
            text += &format!("    and {more} more of that kind, which `--json` lists\n");
        }
    }
    text
}
