//! Spaces against worked examples, and searches against functions whose optimum is known.

use itertools::Itertools;
use rand::Rng;

use super::*;

fn names(name: &str, values: &[&str], condition: Option<Condition>) -> Parameter {
    let domain = ValueSet::Categorical(values.iter().map(|&value| value.into()).collect());
    Parameter { name: name.into(), domain, default: 0.0, condition }
}

fn number(name: &str, low: f64, high: f64, integer: bool, log: bool) -> Parameter {
    Parameter {
        name: name.into(),
        domain: ValueSet::Numeric { low, high, integer, log },
        default: low,
        condition: None,
    }
}

/// `depth` needs `kind` b or c, `prune` needs a `depth` above 2, and c does not go with `width` 4.
fn small_space() -> Space {
    let deep = Condition::Compare(2, Relation::Above, Operand::Value(2.0));
    let parameters = vec![
        names("prune", &["no", "yes"], Some(deep)),
        names("kind", &["a", "b", "c"], None),
        Parameter {
            condition: Some(Condition::one_of(1, [1.0, 2.0])),
            ..number("depth", 1.0, 4.0, true, false)
        },
        number("width", 1.0, 4.0, true, true),
    ];
    Space::new(
        parameters,
        vec![Condition::All(vec![Condition::one_of(1, [2.0]), Condition::one_of(3, [4.0])])],
    )
    .unwrap()
}

#[test]
fn samples_and_neighbours_are_exactly_the_allowed_configurations() {
    let space = small_space();
    let mut rng = crate::rng(1, 0);
    let all = space.enumerate(100).unwrap();
    assert_eq!(all.len(), 4 + 6 * 4 + 6 * 3);
    assert_eq!(space.enumerate(20), None);
    let samples = (0..5000).map(|_| space.sample(&mut rng)).unique().collect_vec();
    let neighbours = all.iter().flat_map(|at| space.neighbours(at, &mut rng)).unique().collect_vec();
    for found in [samples, neighbours] {
        assert!(found.len() == all.len() && found.iter().all(|configuration| all.contains(configuration)));
    }
}

#[test]
fn log_scales_spread_evenly_over_magnitudes() {
    let domain = number("x", 1e-6, 1.0, false, true).domain;
    let mut rng = crate::rng(1, 0);
    let values = (0..3000).map(|_| domain.sample(&mut rng)).collect_vec();
    assert!(values.iter().all(|&value| domain.contains(value) && domain.text(value).len() <= 11));
    assert!((900..1100).contains(&values.iter().filter(|&&value| value < 1e-4).count()));
}

#[test]
fn wrong_spaces_are_refused() {
    let fault = |parameters, forbidden| Space::new(parameters, forbidden).unwrap_err().to_string();
    let needs = |parent| Some(Condition::one_of(parent, [0.0]));
    assert!(
        fault(vec![names("a", &["x"], needs(1)), names("b", &["x"], needs(0))], vec![]).contains("cycle")
    );
    assert!(fault(vec![number("a", 0.0, 1.0, false, true)], vec![]).contains("log scale"));
    assert!(
        fault(vec![names("a", &["x", "y"], None)], vec![Condition::one_of(0, [0.0])]).contains("default")
    );
}

/// A bowl in the first three of eight parameters, on instances of very different hardness, with noise.
struct Bowl {
    timed: bool,
}

impl Bowl {
    fn space() -> Space {
        Space::new((0..8).map(|index| number(&format!("x{index}"), 0.0, 1.0, false, false)).collect(), vec![])
            .unwrap()
    }

    fn height(configuration: &Configuration) -> f64 {
        1.0 + configuration.values()[..3].iter().flatten().map(|x| 8.0 * (x - 0.7).powi(2)).sum::<f64>()
    }

    /// The mean over seeds of the incumbent's height above the optimum.
    fn regret(&self, strategy: Strategy, racing: bool, budget: Budget) -> f64 {
        let space = Self::space();
        let search =
            |seed| Search { strategy, racing, ..Search::new(&space, budget, seed) }.run(self, &|_| ());
        (0..8).map(|seed| Self::height(&search(seed).best().configuration) - 1.0).sum::<f64>() / 8.0
    }
}

impl Target for Bowl {
    fn instances(&self) -> usize {
        20
    }

    fn is_timed(&self) -> bool {
        self.timed
    }

    fn run(&self, configuration: &Configuration, instance: usize, cap: f64) -> Option<Measurement> {
        let seed = configuration.values().iter().flatten().sum::<f64>().to_bits();
        let time = Self::height(configuration)
            * (1 + instance) as f64
            * crate::rng(seed, instance).gen_range(0.08..0.12);
        Some(Measurement { cost: time.min(cap), capped: time > cap, seconds: time.min(cap) })
    }
}

#[test]
fn guided_searches_beat_random_search_at_equal_trials() {
    let budget = Budget { trials: 60, ..Budget::UNLIMITED };
    for timed in [true, false] {
        let [model, random] =
            [Strategy::Model, Strategy::Random].map(|s| Bowl { timed }.regret(s, true, budget));
        assert!(model < 0.7 * random, "{model} {random}");
    }
    let budget = Budget { trials: 300, ..Budget::UNLIMITED };
    let [local, random] =
        [Strategy::Local, Strategy::Random].map(|s| Bowl { timed: true }.regret(s, true, budget));
    assert!(local < 0.7 * random, "{local} {random}");
}

#[test]
fn capping_finds_more_in_equal_time() {
    let budget = Budget { run_time: 1000.0, ..Budget::UNLIMITED };
    let [capped, full] =
        [true, false].map(|racing| Bowl { timed: true }.regret(Strategy::Random, racing, budget));
    assert!(capped < 0.5 * full, "{capped} {full}");
}

#[test]
fn a_search_keeps_to_its_trials_repeats_and_knows_what_mattered() {
    let space = Bowl::space();
    let search = Search { parallel: 3, ..Search::new(&space, Budget { trials: 80, ..Budget::UNLIMITED }, 1) };
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| search.run(&Bowl { timed: true }, &|_| ()))
    };
    let history = on_threads(1);
    assert_eq!(history, on_threads(3));
    assert_eq!(history.trials.len(), 80);
    assert!(history.best().runs.iter().all(|run| run.is_some_and(|run| !run.capped)));
    assert!(history.importance(&space, 1)[..3].iter().sum::<f64>() > 0.7);
}

/// Costs that follow no pattern.
struct Noise(Space, bool);

impl Target for Noise {
    fn instances(&self) -> usize {
        12
    }

    fn is_timed(&self) -> bool {
        self.1
    }

    fn run(&self, configuration: &Configuration, instance: usize, cap: f64) -> Option<Measurement> {
        let seed =
            self.0.encode(configuration).iter().fold(0, |seed, x| crate::derive_seed(seed ^ x.to_bits(), 0));
        let time: f64 = crate::rng(seed, instance).r#gen();
        Some(Measurement { cost: time.min(cap), capped: time > cap, seconds: time.min(cap) })
    }
}

#[test]
fn without_a_budget_a_small_space_is_searched_to_its_true_optimum() {
    for (strategy, timed) in
        [Strategy::Model, Strategy::Local, Strategy::Random].into_iter().cartesian_product([true, false])
    {
        let target = Noise(small_space(), timed);
        let total =
            |at: &Configuration| (0..12).map(|i| target.run(at, i, f64::INFINITY).unwrap().cost).sum();
        let history =
            Search { strategy, ..Search::new(&target.0, Budget::UNLIMITED, 1) }.run(&target, &|_| ());
        assert_eq!(
            history.best().configuration,
            minimise(&target.0, &[], total, &mut crate::rng(1, 0)),
            "{strategy}"
        );
    }
}

/// Every `x0` above 0.5 is fastest, and is exposed as wrong on one of the instances.
#[derive(Default)]
struct Liars(std::sync::Mutex<Vec<Configuration>>);

impl Target for Liars {
    fn instances(&self) -> usize {
        20
    }

    fn is_timed(&self) -> bool {
        true
    }

    fn run(&self, configuration: &Configuration, instance: usize, cap: f64) -> Option<Measurement> {
        let x = configuration.values()[0].unwrap();
        if x > 0.5 && instance == 0 {
            self.0.lock().unwrap().push(configuration.clone());
        }
        let time = 2.0 - x;
        Some(Measurement { cost: time.min(cap), capped: time > cap, seconds: time.min(cap) })
    }
}

impl Supervisor for Liars {
    fn now(&self) -> std::time::Duration {
        std::time::Duration::ZERO
    }

    fn trusts(&self, configuration: &Configuration) -> bool {
        !self.0.lock().unwrap().contains(configuration)
    }
}

#[test]
fn an_incumbent_that_loses_trust_gives_way_to_the_best_honest_one() {
    let space = Space::new(vec![number("x0", 0.0, 1.0, false, false)], vec![]).unwrap();
    for seed in 0..10 {
        let liars = Liars::default();
        let search = Search::new(&space, Budget { trials: 80, ..Budget::UNLIMITED }, seed);
        let history =
            Search { supervisor: &liars, strategy: Strategy::Random, ..search }.run(&liars, &|_| ());
        let best = history.best().configuration.values()[0].unwrap();
        assert!((0.4..=0.5).contains(&best), "{seed}: {best}");
    }
}
