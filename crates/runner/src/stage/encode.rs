//! Large parts as postcard's bytes.

use postcard::ser_flavors::Flavor;
use serde::Serialize;

/// postcard's own buffer calls `memcpy` for the two or three bytes of each number, which is most of its time on a graph.
struct Bytewise(Vec<u8>);

impl Flavor for Bytewise {
    type Output = Vec<u8>;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}

/// As [`postcard::to_stdvec`].
pub fn encode(value: &impl Serialize) -> postcard::Result<Vec<u8>> {
    postcard::serialize_with_flavor(value, Bytewise(Vec::new()))
}
