//! What the tests of this module share.

/// The seeds of a property test: `count` of them, times `LAZYCOP_TEST_SCALE`.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    let scale = std::env::var("LAZYCOP_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    0..count * scale
}
