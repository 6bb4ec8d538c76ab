//! What `configure` reads: parameter spaces, knapsacks and graphs.

use solvefolio_configure::SpaceFile;
use solvefolio_configure::guarantees::{
    Family, Graph, IndependentSetGreedy, Interval, Knapsack, KnapsackGreedy, Packing, minimise,
};

use crate::scratch::Scratch;

/// Whatever a search can propose lies in the space, and can be spelled.
pub fn space(input: &[u8]) -> Option<()> {
    let scratch = Scratch::new();
    let read = |name| SpaceFile::read(&scratch.write(name, input)).ok();
    let SpaceFile { space, flags } =
        ["space.pcs", "space.toml", "space.json", "space.yaml"].into_iter().find_map(read)?;
    let rng = &mut solvefolio_learn::rng(1, 0);
    let start = space.walk(&space.sample(rng), 3, rng);
    for configuration in space.neighbours(&start, rng).into_iter().take(20).chain([start]) {
        assert!(space.contains(&configuration));
        assert!(space.encode(&configuration).iter().all(|input| (0.0..=1.0).contains(input)));
        flags.arguments(&space, &configuration);
    }
    Some(())
}

pub fn packing(input: &[u8]) -> Option<()> {
    let (scratch, exponents) = (Scratch::new(), Interval::new(0.0, 1.0).unwrap());
    let path = scratch.write("input", input);
    let knapsack = Knapsack::read(&path).map(|own| KnapsackGreedy::new(exponents).unwrap().costs_on(&[own]));
    let costs = knapsack.or_else(|_| {
        Graph::read(&path).map(|own| IndependentSetGreedy::new(exponents).unwrap().costs_on(&[own]))
    });
    minimise(&costs.ok()?).unwrap();
    Some(())
}
