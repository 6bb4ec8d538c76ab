//! What `evaluate`, `compare` and `report` share: selectors, folds and seeds.
