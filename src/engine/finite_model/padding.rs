//! From a model over subsorts to one over the problem's sorts.

use super::sorts::Subsort;
use crate::logic::{Interpretation, Signature, Table, cells, tuples};

/// Copies multiply the rows of a wide table.
const MAX_ROWS: u64 = 1 << 21;

/// Each sort gets the size of its largest part. In a smaller part, the further elements are copies
/// of its last. `inferred` is the signature of `model`. Fails if the tables would be too large.
pub fn pad(
    model: &Interpretation,
    inferred: &Signature,
    subsorts: &[Subsort],
    signature: &Signature,
) -> Option<Interpretation> {
    let (mut padded, mut rows) = (Interpretation::trivial(signature), 0_u64);
    for (subsort, &size) in subsorts.iter().zip(&model.sizes) {
        padded.sizes[subsort.of.index()] = padded.sizes[subsort.of.index()].max(size);
    }
    for (symbol, table) in signature.symbols().zip(&model.tables) {
        let (own, whole) = (model.shape(inferred, symbol), padded.shape(signature, symbol));
        padded.tables[symbol.index()] = Table::constantly(table.default);
        for (row, &value) in &table.rows {
            let copies = |at: usize| if row[at] + 1 == own[at] { whole[at] - row[at] } else { 1 };
            let copies: Vec<_> = (0..row.len()).map(copies).collect();
            rows = rows.checked_add(cells(&copies)).filter(|&it| it <= MAX_ROWS)?;
            let copy =
                |offsets: Vec<u32>| (row.iter().zip(offsets).map(|(a, b)| a + b).collect(), value);
            padded.tables[symbol.index()].rows.extend(tuples(&copies).map(copy));
        }
    }
    Some(padded)
}
