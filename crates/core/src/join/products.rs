/// The sum, over the rows, of the product of each row's factors. No product may pass 32 bits.
///
/// With one column of match counts for each table that is joined to these rows, it is the size of that join.
///
/// ```
/// assert_eq!(joinlens_core::sum_of_products(&[&[2, 1, 0], &[3, 1, 1]]), 7);
/// ```
#[inline(never)]
pub fn sum_of_products(factors: &[&[u32]]) -> u64 {
    const BLOCK: usize = 1024;
    let Some((first, others)) = factors.split_first() else { return 0 };
    let mut products = [0; BLOCK];
    let of_block = |(at, block): (usize, &[u32])| {
        let products = &mut products[..block.len()];
        products.copy_from_slice(block);
        for other in others {
            products
                .iter_mut()
                .zip(&other[at * BLOCK..])
                .for_each(|(product, &factor)| *product = product.wrapping_mul(factor));
        }
        products.iter().map(|&product| u64::from(product)).sum::<u64>()
    };
    first.chunks(BLOCK).enumerate().map(of_block).sum()
}
