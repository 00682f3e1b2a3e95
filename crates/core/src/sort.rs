use std::cmp::Ordering;

/// A stable sort by a key, with one copy of the sorting code for all callers. Each use of the standard library's
/// adds some 2 KB to a gzipped wasm module.
pub fn sort_by_key<T, K: Ord>(items: &mut Vec<T>, key: impl FnMut(&T) -> K) {
    let keys: Vec<K> = items.iter().map(key).collect();
    sort_places(items, &|a, b| keys[a].cmp(&keys[b]));
}

/// As [`sort_by_key`], comparing the items that are now at two positions.
pub fn sort_places<T>(items: &mut Vec<T>, compare: &dyn Fn(usize, usize) -> Ordering) {
    let mut unsorted: Vec<Option<T>> = items.drain(..).map(Some).collect();
    items.extend(order(unsorted.len(), compare).into_iter().filter_map(|at| unsorted[at].take()));
}

fn order(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..length).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}
