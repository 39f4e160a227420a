//! What passes between the search and a worker. Both ends are built from this one source.
//!
//! A frame is its length in four bytes, then numbers as LEB128 and texts after their lengths.
//!
//! | Frame | Holds |
//! |---|---|
//! | greeting | for each type, its [`fact`]s |
//! | request | channels, clock skew and the [sieve](crate::record::sieve), then for each test its [`Look`], fuel, mutant + 1, size and statements |
//! | response | for each test its steps, how it ended and its record; then whether the worker is worn out |
//!
//! A statement is twice its type, then a value; or twice its operation plus one, whether to keep
//! the result, the variables to drop first, and the arguments, with [`MOVED`] on those that go.

use std::io::{self, Read, Write};

/// The longest frame that either end accepts.
pub const MAX_FRAME: usize = 1 << 26;

/// Marks an argument that the call consumes.
pub const MOVED: u8 = 0x80;

/// What the compiler knows about a type, as bits.
pub mod fact {
    pub const COPY: u8 = 1;
    pub const NEEDS_DROP: u8 = 2;
    /// `assert_eq!` takes it.
    pub const COMPARABLE: u8 = 4;
}

/// The first byte of a value.
pub mod tag {
    pub const OPAQUE: u8 = 0;
    pub const BOOL: u8 = 1;
    pub const INTEGER: u8 = 2;
    pub const FLOAT: u8 = 3;
    pub const CHAR: u8 = 4;
    pub const TEXT: u8 = 5;
    pub const SEQUENCE: u8 = 6;
    pub const VARIANT: u8 = 7;
}

/// The first byte of each part of a test's response.
pub mod step {
    /// An input was missing, or the operation declined.
    pub const SKIPPED: u8 = 0;
    /// Then whether it was heavy, the entry site + 1, the class of the result, and its value.
    pub const DONE: u8 = 1;
    pub const COMPLETED: u8 = 2;
    /// Then the entry site + 1, the message, and each file and line, the innermost first.
    pub const PANICKED: u8 = 3;
    pub const OUT_OF_FUEL: u8 = 4;
    pub const OUT_OF_MEMORY: u8 = 5;
    /// It tried to change a file outside its scratch folder.
    pub const WROTE_OUTSIDE: u8 = 6;
    /// It looked for a file outside that folder and the workspace.
    pub const READ_OUTSIDE: u8 = 7;

    /// The flags after [`DONE`]: it took much fuel or memory, and it changed a scratch folder.
    pub const HEAVY: u8 = 1;
    pub const WROTE: u8 = 2;
}

/// What a worker is told through its environment.
pub mod variable {
    /// The folder that tests may read. If it is set, the worker guards all other paths.
    pub const WORKSPACE: &str = "SUITESMITH_WORKSPACE";
    /// If it is set, the worker acts as another machine would, for a second opinion.
    pub const ELSEWHERE: &str = "SUITESMITH_ELSEWHERE";
}

/// How much a worker tells of a test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    /// The class of each result.
    Classes,
    /// Also its value.
    Values,
    /// Also the callers of a panic, which takes many milliseconds.
    Backtrace,
}

/// The words at the start of the shared memory, which tell where a worker is or died.
pub mod progress {
    /// Tests begun since the worker started.
    pub const TESTS: usize = 0;
    /// The position of the running statement.
    pub const STATEMENT: usize = 1;
    /// Whether an allocation has been refused in this test.
    pub const REFUSED: usize = 2;
    /// Where the trace's memory starts.
    pub const BYTES: usize = 64;
}

/// Appends the parts of a frame.
pub trait Put {
    fn number(&mut self, number: u64);
    fn integer(&mut self, integer: i128);
    fn bytes(&mut self, bytes: &[u8]);
}

impl Put for Vec<u8> {
    #[inline]
    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.push(number as u8);
    }

    fn integer(&mut self, integer: i128) {
        let zigzag = ((integer << 1) ^ (integer >> 127)) as u128;
        self.number(zigzag as u64);
        self.number((zigzag >> 64) as u64);
    }

    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.extend_from_slice(bytes);
    }
}

/// Takes a frame apart. Each method gives `None` if the frame is cut off or damaged.
#[derive(Debug, Clone)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    #[inline]
    pub fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    pub fn integer(&mut self) -> Option<i128> {
        let zigzag = u128::from(self.number()?) | u128::from(self.number()?) << 64;
        Some((zigzag >> 1) as i128 ^ -((zigzag & 1) as i128))
    }

    #[inline]
    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = usize::try_from(self.number()?).ok()?;
        self.0.split_off(..length)
    }

    pub fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.bytes()?).ok()
    }

    pub fn look(&mut self) -> Option<Look> {
        [Look::Classes, Look::Values, Look::Backtrace]
            .get(usize::from(self.byte()?))
            .copied()
    }
}

/// Empties `frame`, and leaves room for its length.
pub fn begin(frame: &mut Vec<u8>) {
    frame.clear();
    frame.extend([0; 4]);
}

/// Sends what [`begin`] began, in one write.
pub fn send(frame: &mut [u8], to: &mut impl Write) -> io::Result<()> {
    let (length, body) = frame
        .split_first_chunk_mut()
        .ok_or(io::ErrorKind::InvalidInput)?;
    *length = (body.len() as u32).to_le_bytes();
    to.write_all(frame)
}

/// Replaces the contents of `body` by the next frame's.
pub fn receive(from: &mut impl Read, body: &mut Vec<u8>) -> io::Result<()> {
    let mut length = [0; 4];
    from.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length) as usize;
    if length > MAX_FRAME {
        return Err(io::ErrorKind::InvalidData.into());
    }
    body.resize(length, 0);
    from.read_exact(body)
}
