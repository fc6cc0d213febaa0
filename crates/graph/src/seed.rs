use rand::SeedableRng;

/// The one generator in use. It is named, so its output never changes between versions.
pub type Stream = rand::rngs::Xoshiro256PlusPlus;

/// A point in a tree of independent random streams.
///
/// Children are derived by hashing, so a stream depends on the path to it and on nothing else:
/// not on the order of derivation, the thread, or what other streams were used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed([u8; 32]);

impl Seed {
    /// The root for a user's seed.
    pub fn new(seed: u64) -> Self {
        Self([0; 32]).index(seed)
    }

    /// The child for a purpose or a piece of content.
    #[must_use]
    pub fn with(self, bytes: impl AsRef<[u8]>) -> Self {
        Self(blake3::keyed_hash(&self.0, bytes.as_ref()).into())
    }

    /// The child with this number.
    #[must_use]
    pub fn index(self, index: u64) -> Self {
        self.with(index.to_le_bytes())
    }

    /// The stream at this point.
    pub fn stream(self) -> Stream {
        Stream::from_seed(self.0)
    }
}

/// Scrambles 64 bits one-to-one (the SplitMix64 finaliser), for hashing without a stream.
#[inline]
pub fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
