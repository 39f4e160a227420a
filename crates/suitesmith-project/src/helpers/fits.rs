/// Whether the text can be written to a buffer of so many bytes.
fn fits(room: usize, text: ::std::fmt::Arguments<'_>) -> bool {
    ::std::io::Write::write_fmt(&mut &mut vec![0_u8; room][..], text).is_ok()
}
