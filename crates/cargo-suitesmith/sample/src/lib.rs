//! Sizes such as `12 KiB`, and a quota that files are charged to. It has one bug, on purpose.

use std::collections::BTreeMap;
use std::fmt;

use uuid::Uuid;

/// A number of bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size(pub u64);

/// Why a text is not a size.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ParseError {
    /// It does not start with a number that fits.
    Number,
    /// This follows the number.
    Unit(String),
}

impl Size {
    /// Reads a number and a unit.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let end = text.find(|c: char| !c.is_ascii_digit());
        let (digits, unit) = text.split_at(end.unwrap_or(text.len()));
        let number: u64 = digits.parse().map_err(|_| ParseError::Number)?;
        let scale = match unit.trim_start() {
            "" | "B" => 1,
            "KiB" => 1024,
            "MiB" => 1024 * 1024,
            other => return Err(ParseError::Unit(other.to_owned())),
        };
        Ok(Self(number * scale))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 >= 1024 && self.0.is_multiple_of(1024) {
            write!(f, "{} KiB", self.0 / 1024)
        } else {
            write!(f, "{} B", self.0)
        }
    }
}

/// Knows what each user has paid for.
pub trait Plans {
    /// Gives `None` for a user who has no plan.
    fn limit(&self, user: Uuid) -> Option<Size>;
}

/// Room for files.
#[derive(Debug)]
pub struct Quota {
    free: u64,
    files: BTreeMap<String, u64>,
}

impl Quota {
    /// # Panics
    ///
    /// If the limit is zero.
    pub fn new(limit: Size) -> Self {
        assert!(limit.0 > 0, "a quota needs some room");
        Self {
            free: limit.0,
            files: BTreeMap::new(),
        }
    }

    /// The quota that a user's plan allows, if that has any room.
    pub fn for_user(plans: &dyn Plans, user: Uuid) -> Option<Self> {
        let limit = plans.limit(user)?;
        (limit.0 > 0).then(|| Self::new(limit))
    }

    /// Gives false if the file is there already, or does not fit.
    pub fn add(&mut self, name: &str, size: Size) -> bool {
        if self.files.contains_key(name) || size.0 > self.free {
            return false;
        }
        self.free -= size.0;
        self.files.insert(name.to_owned(), size.0);
        true
    }

    /// Gives the size of the file, if it was there.
    pub fn remove(&mut self, name: &str) -> Option<Size> {
        let size = self.files.remove(name)?;
        self.free += size;
        Some(Size(size))
    }

    /// The room that is left.
    pub fn free(&self) -> Size {
        Size(self.free)
    }
}
