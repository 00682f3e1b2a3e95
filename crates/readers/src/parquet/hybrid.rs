//! Parquet's mix of run lengths and packed bits, which holds NULL marks and places in a dictionary.
//!
//! Each run starts with a varint. If that is even, half of it is how often the next number repeats. If it is odd, half
//! of it is how many groups of eight numbers follow, packed from the lowest bit up.

/// Exactly `count` numbers of `width` bits, or `None` if the bytes do not hold them.
pub fn decode(mut bytes: &[u8], width: u8, count: usize) -> Option<Vec<u32>> {
    let width = usize::from(width);
    if width > 32 {
        return None;
    }
    let mut numbers = Vec::with_capacity(count + 8);
    while numbers.len() < count {
        let header = varint(&mut bytes)?;
        let missing = count - numbers.len();
        if header % 2 == 0 {
            let number = little_endian(bytes.split_off(..width.div_ceil(8))?);
            numbers.resize(numbers.len() + missing.min(header / 2), number);
        } else {
            let wanted = missing.min((header / 2).checked_mul(8)?);
            // The last run may lack its padding.
            if (bytes.len() as u64) * 8 < wanted as u64 * width as u64 {
                return None;
            }
            unpack(bytes, width, wanted.div_ceil(8), &mut numbers);
            bytes = bytes.get(wanted.div_ceil(8) * width..).unwrap_or_default();
        }
    }
    numbers.truncate(count);
    Some(numbers)
}

/// Whether the bytes start with one run of at least `count` ones, as the marks of a page with no NULL do.
pub fn is_all_ones(mut bytes: &[u8], count: usize) -> bool {
    varint(&mut bytes).is_some_and(|header| header % 2 == 0 && header / 2 >= count) && bytes.first() == Some(&1)
}

fn varint(bytes: &mut &[u8]) -> Option<usize> {
    let mut number = 0_u64;
    for shift in (0..35).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return number.try_into().ok();
        }
    }
    None
}

fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
}

/// A group takes at most 32 bytes, and each of its numbers is read as 8.
const GROUP_ROOM: usize = 40;

fn unpack(bytes: &[u8], width: usize, groups: usize, numbers: &mut Vec<u32>) {
    let width = width.min(32);
    let mask = (1_u64 << width) - 1;
    let eight = |group: &[u8; GROUP_ROOM]| {
        std::array::from_fn::<u32, 8, _>(|at| {
            let bit = at * width;
            let word = group[bit / 8..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word));
            (word >> (bit % 8) & mask) as u32
        })
    };
    numbers.extend((0..groups).flat_map(|group| {
        let rest = bytes.get(group * width..).unwrap_or_default();
        if let Some(group) = rest.first_chunk() {
            return eight(group);
        }
        let mut padded = [0; GROUP_ROOM];
        padded[..rest.len()].copy_from_slice(rest);
        eight(&padded)
    }));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_and_packed_groups_follow_each_other() {
        // Three times 5, then 0 to 7 in three bits each.
        let bytes = [6, 5, 3, 0b1000_1000, 0b1100_0110, 0b1111_1010];
        assert_eq!(decode(&bytes, 3, 11).unwrap(), [5, 5, 5, 0, 1, 2, 3, 4, 5, 6, 7]);
        assert_eq!(decode(&bytes[..4], 3, 5).unwrap(), [5, 5, 5, 0, 1]);
        assert_eq!(decode(&bytes[..4], 3, 6), None);
        assert_eq!(decode(&bytes, 3, 12), None);
        assert_eq!(decode(&[8], 0, 4).unwrap(), [0; 4]);
    }
}
