//! Searching through a type that implements `Arbitrary`.

use std::marker::PhantomData;

use arbitrary::{Arbitrary, Unstructured};

use super::bytes::{Bytes, Choices, Decoder};
use super::failure::Verdict;
use super::{Checked, Error, Explorer};

struct FromBytes<T>(PhantomData<fn() -> T>);

impl<T: for<'a> Arbitrary<'a>> Decoder for FromBytes<T> {
    type Value = T;

    const GRAIN: usize = 1;

    /// As cargo-fuzz does, so the same bytes give the same value there.
    fn decode(&self, choices: &Choices) -> Option<T> {
        choices.note_used(choices.bytes.len());
        T::arbitrary_take_rest(Unstructured::new(&choices.bytes)).ok()
    }

    fn shrinks_bytes(&self) -> bool {
        true
    }
}

impl Explorer {
    /// As [`check`](Self::check), for any type that implements `Arbitrary` and owns its data.
    ///
    /// ```
    /// use suitesmith::in_process::Explorer;
    ///
    /// #[suitesmith::instrument]
    /// fn is_routable(address: std::net::Ipv4Addr) -> bool {
    ///     address.to_bits() != 0xC0A8_0001
    /// }
    ///
    /// let checked = Explorer::new(is_routable::PROBES).check_arbitrary(is_routable)?;
    /// assert_eq!(checked.failure.unwrap().input.octets(), [192, 168, 0, 1]);
    /// # Ok::<(), suitesmith::in_process::Error>(())
    /// ```
    pub fn check_arbitrary<T: for<'a> Arbitrary<'a>>(
        &self,
        mut property: impl FnMut(T) -> bool + Send,
    ) -> Result<Checked<T>, Error> {
        let description = self.describe()?;
        let bytes = Bytes::new(FromBytes(PhantomData), &description);
        self.check_space(&description, &bytes, |it| Verdict::of(property(it)))
    }
}
