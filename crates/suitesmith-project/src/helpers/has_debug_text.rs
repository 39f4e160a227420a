/// What that text says may change with any release.
fn has_debug_text(value: impl ::std::fmt::Debug) -> bool {
    !format!("{:?}", value).is_empty() && !format!("{:#?}", value).is_empty()
}
