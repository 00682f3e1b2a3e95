//! A packed key's hash: each 32-bit half is mixed apart, and the halves are added. Browsers only emulate SIMD on
//! 64 bits.

use wide::bytemuck::cast_slice;
use wide::u32x4;

const FACTORS: [u32; 4] = [0x9e37_79b1, 0x85eb_ca6b, 0xc2b2_ae35, 0x27d4_eb2f];
const LAST_FACTOR: u32 = 0x7feb_352d;

/// A packed key of zeros has the hash 0. With this as its last half, the hash's first bit is 1.
pub(super) const FAR_FROM_ZERO: u32 = 4;

/// Only its first bits are well mixed.
#[inline(always)]
pub(super) fn hash<const N: usize>(key: &[u64; N]) -> u32 {
    let mixed = cast_slice::<_, u32>(key).iter().zip(FACTORS).map(|(half, factor)| {
        let product = half.wrapping_mul(factor);
        (product ^ product >> 15).wrapping_mul(LAST_FACTOR)
    });
    mixed.fold(0, u32::wrapping_add)
}

/// [`hash`] of four packed keys at once.
#[inline(always)]
pub(super) fn hashes<const N: usize>(keys: &[[u64; N]; 4]) -> u32x4 {
    let halves: &[[u32; 4]] = cast_slice(keys.as_flattened());
    let factors = u32x4::from([FACTORS[0], FACTORS[1], FACTORS[2 * N - 2], FACTORS[2 * N - 1]]);
    let mixed = |at: usize| {
        let product = u32x4::from(halves[at]) * factors;
        (product ^ product >> 15) * u32x4::splat(LAST_FACTOR)
    };
    let first = pair_sums(mixed(0), mixed(1));
    if N == 1 { first } else { pair_sums(first, pair_sums(mixed(2), mixed(3))) }
}

#[inline(always)]
fn pair_sums(first: u32x4, second: u32x4) -> u32x4 {
    let ([a, b, c, d], [e, f, g, h]) = (first.to_array(), second.to_array());
    u32x4::from([a, c, e, g]) + u32x4::from([b, d, f, h])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_hashes_at_once_are_the_four_hashes() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let wide = [(); 4].map(|()| [rng.u64(..), rng.u64(..)]);
            let narrow = wide.map(|[word, _]| [word]);
            assert_eq!(hashes(&wide).to_array(), wide.each_ref().map(hash));
            assert_eq!(hashes(&narrow).to_array(), narrow.each_ref().map(hash));
        }
    }

    #[test]
    fn the_far_key_is_in_the_other_half_from_zero() {
        let far = wide::bytemuck::cast([0, FAR_FROM_ZERO]);
        assert_eq!([hash(&[0]), hash(&[0, 0]), hash(&[far]) >> 31, hash(&[0, far]) >> 31], [0, 0, 1, 1]);
    }

    #[test]
    fn regular_keys_spread_over_the_buckets() {
        let doubles: fn(u64) -> [u64; 2] = |n| [(n as f64).to_bits(), 0];
        let digits = |n: u64| [u64::from_le_bytes(format!("{n:08}").as_bytes().try_into().unwrap()), 8 << 56];
        let shapes =
            [doubles, digits, |n| [n / 256, n % 256], |n| [n, n], |n| [n << 32 | n, 0], |n| [n * 1_000_000, 0]];
        let shifted = (0..48).map(|bits| (0..1 << 16).map(|n| [n << bits, 0]).collect::<Vec<_>>());
        for (shape, keys) in
            shapes.map(|shape| (0..1 << 16).map(shape).collect()).into_iter().chain(shifted).enumerate()
        {
            let mut loads = vec![0_u32; 1 << 15];
            keys.iter().for_each(|key| loads[hash(key) as usize >> 17] += 1);
            // By chance, 4% of the keys would not fit their first bucket.
            let spilled: u32 = loads.iter().map(|load| load.saturating_sub(4)).sum();
            assert!(spilled < (1 << 16) / 12, "shape {shape}: {spilled}");
        }
    }
}
