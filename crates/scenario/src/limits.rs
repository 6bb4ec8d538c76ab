//! The largest tables that are read. `docs/limits.md` lists these for users.

/// The bytes of one table, ARFF or CSV.
pub const TABLE_BYTES: u64 = (4 << 30) - 1;
/// The columns of one table.
pub const MOST_COLUMNS: usize = 100_000;
/// The levels that an ARFF header may declare for one column.
pub const MOST_LEVELS: usize = 2_000_000;
/// Pairs of instance and algorithm. Losses are held for all, also those without a run, so a short table could
/// otherwise ask for any memory.
pub const MOST_PAIRS: usize = 100_000_000;
/// Past a tenth of that, at least one pair in so many must have a run.
pub const SPARSEST: usize = 1000;
/// How many times its size a compressed file may expand to, past its first 64 MiB.
pub const MOST_EXPANSION: u64 = 500;

/// The most bytes that so many `compressed` ones may expand to.
pub(crate) fn most_expanded(compressed: u64) -> u64 {
    compressed.saturating_mul(MOST_EXPANSION).max(64 << 20)
}
