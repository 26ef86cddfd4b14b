//! Flags the values of many options.

/// Some processors let no load pass a store whose address is not known yet. So this many values are read, and then flagged.
const BATCH: usize = 8;

/// Flags the value of each pair of items. The number of flags is a power of two above every value.
#[inline(always)]
pub fn mark_pairs<T: Copy>(flags: &mut [bool], [left, right]: [&[T]; 2], value: impl Fn(T, T) -> u32) {
    // The mask changes no value, and spares the bounds check.
    let mask = flags.len().checked_sub(1).expect("a power of two");
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<BATCH>(), right.as_chunks::<BATCH>());
    for (left, right) in left.iter().zip(right) {
        let mut places = [0; BATCH];
        for at in 0..BATCH {
            places[at] = value(left[at], right[at]) as usize & mask;
        }
        places.into_iter().for_each(|place| flags[place] = true);
    }
    left_rest.iter().zip(right_rest).for_each(|(&a, &b)| flags[value(a, b) as usize & mask] = true);
}

/// The same for single items.
#[inline(always)]
pub fn mark_each<T: Copy>(flags: &mut [bool], items: &[T], value: impl Fn(T) -> u32) {
    mark_pairs(flags, [items, items], |item, _| value(item));
}
