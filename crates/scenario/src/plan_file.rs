//! Plans as CSV: one row per step.

use std::io;

use crate::{Instances, Plan};

/// Writes `instance,action,name,budget` for each plan, given with its row in `instances`.
///
/// A `core` column follows if any plan has several cores. An empty budget means all the time that is left.
pub fn write_plans<'a>(
    out: &mut dyn io::Write,
    instances: &Instances,
    algorithms: &[String],
    plans: impl Iterator<Item = (usize, &'a Plan)> + Clone,
) -> io::Result<()> {
    let columns = if plans.clone().any(|(_, plan)| plan.cores.len() > 1) { 5 } else { 4 };
    let mut out = csv::Writer::from_writer(out);
    out.write_record(&["instance", "action", "name", "budget", "core"][..columns])?;
    for (row, plan) in plans {
        // Feature steps are written even if nothing is run after them.
        let first = plan.cores.first().map(|steps| (0, &steps[..]));
        for (core, steps) in first.into_iter().chain(plan.busy_cores().filter(|&(core, _)| core > 0)) {
            for step in steps {
                let (action, name, budget) = step.columns(&instances.schema, algorithms);
                let budget = budget.map(|seconds| seconds.to_string()).unwrap_or_default();
                out.write_record(
                    &[&instances.names[row], action, name, &budget, &core.to_string()][..columns],
                )?;
            }
        }
    }
    out.flush()
}
