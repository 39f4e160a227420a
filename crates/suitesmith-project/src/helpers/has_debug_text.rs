/// Whether it has one, and stops where a buffer is full. The text itself may change with any release.
fn has_debug_text(value: impl ::std::fmt::Debug) -> bool {
    let length = format!("{:?}", value).len();
    let stops = |&room: &usize| {
        ::std::io::Write::write_fmt(&mut &mut vec![0_u8; room][..], format_args!("{:?}", value)).is_err()
    };
    length > 0 && !format!("{:#?}", value).is_empty() && [0, length / 3, length / 2, length - 1].iter().all(stops)
}
