//! The plain knapsack format: the number of items and the capacity, then a value and a size per line.

use super::Knapsack;
use super::lines::{self, FieldLine};
use crate::error::TextFault;

const HEADER: &str = "expected the number of items and the capacity, such as '100 995'";

pub fn parse(text: &str) -> Result<Knapsack, TextFault> {
    let mut lines = lines::of(text).filter(|line| !line.fields.is_empty());
    let header = lines.next().ok_or_else(|| TextFault::new(None, format!("the file is empty; {HEADER}")))?;
    let count = header.count(header.fields[0]).map_err(|_| header.fault(HEADER))?;
    let capacity = match header.fields[1..] {
        [capacity] => header.amount(capacity)?,
        [] => match lines.next() {
            Some(line) if line.fields.len() == 1 => line.amount(line.fields[0])?,
            _ => return Err(header.fault(HEADER)),
        },
        _ => return Err(header.fault(HEADER)),
    };
    let item = |line: FieldLine| match line.fields[..] {
        [value, size] => Ok((line.amount(value)?, line.amount(size)?)),
        _ => Err(line.fault("expected an item's value and size")),
    };
    let items: Vec<_> = lines.by_ref().take(count).map(item).collect::<Result<_, _>>()?;
    if items.len() < count {
        return Err(
            header.fault(format!("{count} items are announced, but the file ends after {}", items.len()))
        );
    }
    // Some collections end each file with its optimal solution.
    let is_solution =
        |line: &FieldLine| line.fields.len() == count && line.fields.iter().all(|&f| f == "0" || f == "1");
    if let Some(line) = lines.find(|line| !is_solution(line)) {
        return Err(line.fault(format!("more items than the {count} that are announced")));
    }
    Knapsack::new(capacity, items).map_err(|error| header.fault(error))
}
