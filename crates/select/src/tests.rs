//! Properties that every selector in the registry must have.

use itertools::Itertools;
use rand::Rng as _;
use solvefolio_learn::ModelKind;
use solvefolio_scenario::*;
use strum::VariantArray;

use crate::{BuiltinSelector, Config, Error, Evaluation, Model, SELECTORS, cross_validate, quietly};

const CUTOFF: f64 = 100.0;

/// Feature `kind` says which of three specialists is quick; a fourth algorithm is slow but steady. The step `dear`
/// costs half the cutoff for noise, and `size` needs `parse`.
pub fn scenario(instances: usize, seed: u64) -> Scenario {
    let mut rng = solvefolio_learn::rng(seed, 0);
    let step = |name: &str, provides, requires, default| FeatureStep {
        name: name.into(),
        provides,
        requires,
        default,
    };
    let schema = FeatureSchema {
        features: ["kind", "size", "noise"].map(Feature::numeric).into(),
        steps: vec![
            step("parse", vec![0], vec![], true),
            step("size", vec![1], vec![0], true),
            step("dear", vec![2], vec![], false),
        ],
        extractor: None,
    };
    let (mut runs, mut records) = (Vec::new(), Vec::new());
    for instance in 0..instances {
        let (kind, size) = (instance % 3, rng.gen_range(1.0..10.0));
        for algorithm in 0..4 {
            let slowness = if algorithm == kind {
                1.0
            } else if algorithm == 3 {
                14.0
            } else {
                200.0
            };
            let values = vec![size * slowness * rng.gen_range(0.8..1.2)];
            runs.push(RunRecord {
                instance,
                algorithm,
                repetition: 1,
                values: values.into(),
                status: Status::Ok,
            });
        }
        let values = vec![kind as f64 + rng.gen_range(0.0..0.1), size, rng.r#gen()];
        let (statuses, costs) = (vec![Status::Ok; 3], vec![0.1, 0.1, CUTOFF / 2.0]);
        records.push(FeatureRecord { subject: instance, repetition: 1, values, statuses, costs });
    }
    Scenario {
        name: "specialists".into(),
        instances: (0..instances).map(|instance| format!("i{instance:04}")).collect(),
        algorithms: ["a", "b", "c", "steady"].map(String::from).into(),
        measures: vec![Measure { name: "time".into(), runtime: true, maximize: false }],
        cutoff: Some(CUTOFF),
        runs,
        features: FeatureTable { schema, records },
        ..Default::default()
    }
}

pub fn dataset(instances: usize) -> Dataset {
    Dataset::new(&scenario(instances, 1), &Scoring::default()).unwrap()
}

/// Every selector that applies, every model, and every wrapper.
fn configs(data: &Dataset) -> Vec<Config> {
    let selectors = SELECTORS
        .iter()
        .filter(|entry| entry.about.applies_to(data))
        .map(|entry| Config::named(entry.about.name));
    let models =
        ModelKind::VARIANTS.iter().map(|&kind| Config { model: Some(kind), ..Config::named("regression") });
    let wrapped = [
        Config {
            keep: Some(3),
            presolve: Some(true),
            impute_censored: Some(true),
            ..Config::named("pairwise-regression")
        },
        Config { filter: Some(1), ..Config::named("knn") },
        Config { pca: Some(2), ..Config::named("multiclass") },
        Config { cores: Some(2), ..Config::default() },
    ];
    selectors.chain(models).chain(wrapped).collect()
}

fn folds(data: &Dataset) -> Folds {
    Folds::new((0..data.len() as u32).map(|row| row / 3 % 2).collect()).unwrap()
}

fn evaluate(data: &Dataset, config: &Config) -> Evaluation {
    cross_validate(data, config, &folds(data), 7, &quietly).unwrap()
}

#[test]
fn selectors_with_features_close_most_of_the_gap() {
    let data = dataset(240);
    for config in configs(&data) {
        let gap = evaluate(&data, &config).scores.gap_closed.unwrap();
        let least = match (config.selector.as_str(), config.model) {
            ("single-best", _) => 0.0,
            // Clusters follow the size as much as the kind, and a line cannot single out the middle kind.
            ("isac", _) | (_, Some(ModelKind::Linear)) => 0.3,
            // Three algorithms cannot serve all three kinds well, and components mix the kind with the size.
            _ if config.keep.is_some() || config.pca.is_some() => 0.5,
            _ => 0.7,
        };
        assert!(gap >= least, "{}closes {gap}", config.to_toml());
    }
}

#[test]
fn a_folds_plans_do_not_depend_on_its_runs_nor_on_its_other_instances() {
    let data = dataset(90);
    let test = folds(&data).splits().remove(0).test;
    let (probed, others) = test.split_at(10);
    let mut changed = data.clone();
    test.iter()
        .for_each(|&row| changed.loss.row_mut(row).assign(&ndarray::array![1000.0, 1000.0, 0.01, 1000.0]));
    let mut changed = changed.with_losses(&changed.loss);
    for &row in others {
        changed.instances.values.row_mut(row).fill(1e9);
        changed.instances.costs.row_mut(row).fill(90.0);
    }
    for config in configs(&data) {
        let (before, after) = (evaluate(&data, &config).plans, evaluate(&changed, &config).plans);
        assert!(probed.iter().all(|&row| before[row] == after[row]), "{}", config.to_toml());
        assert_ne!(before, after, "the other fold learns from the change: {}", config.to_toml());
    }
}

#[test]
fn a_plan_does_not_depend_on_features_that_it_did_not_pay_for() {
    let data = dataset(60);
    for config in configs(&data) {
        let model = Model::train(&data, &config, 1).unwrap();
        let plans = model.plan(&data.instances, &model.resources()).unwrap();
        let mut changed = data.instances.clone();
        for (row, plan) in plans.iter().enumerate() {
            let unpaid = (0..3).filter(|&step| !plan.cores[0].contains(&Step::Features(step))).collect_vec();
            assert!(!unpaid.is_empty(), "the dear step is never worth it: {}", config.to_toml());
            model
                .schema
                .provided_by(&unpaid)
                .into_iter()
                .for_each(|feature| changed.values[[row, feature]] = -7.0);
        }
        assert_eq!(model.plan(&changed, &model.resources()).unwrap(), plans, "{}", config.to_toml());
    }
}

#[test]
fn a_budget_that_is_no_time_is_passed_over() {
    struct Confused;
    impl Policy for Confused {
        fn decide(&self, _: &Observation) -> Decision {
            Decision::Run(vec![vec![Slot::timed(0, f64::NAN), Slot::timed(1, -1.0), Slot::rest(2)]])
        }
    }
    let data = dataset(3);
    assert_eq!(data.instances.plan(0, &Confused, data.resources(1)).cores, [[Step::Run(Slot::rest(2))]]);
}

#[test]
fn plans_do_not_depend_on_the_thread_count() {
    let data = dataset(90);
    let pools = [1, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for config in configs(&data) {
        let [one, many] = pools.each_ref().map(|pool| pool.install(|| evaluate(&data, &config).plans));
        assert_eq!(one, many, "{}", config.to_toml());
    }
}

#[test]
fn a_large_model_keeps_a_sample_of_its_features_and_explains_alike_after_storing() {
    let data = dataset(5000);
    let model = Model::train(&data, &Config { trees: Some(5), ..Config::default() }, 1).unwrap();
    let restored = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    let some = data.instances.subset(&[0, 1, 4999]);
    let plans = model.plan(&some, &model.resources()).unwrap();
    let explained = |model: &Model| serde_json::to_string(&model.explain(&some, &plans).unwrap()).unwrap();
    assert_eq!(explained(&restored), explained(&model));

    let (precedents, _) = restored.precedents().unwrap();
    assert_eq!(precedents.len(), 4000);
    let last = &precedents[3999];
    let row = data.instances.rows_of(std::slice::from_ref(&last.name))[0];
    assert_eq!(last.features[0], f64::from(data.instances.values[[row, 0]] as f32));
    assert_eq!(last.runtimes[3], data.runs().at(row, 3, 0.0).solution());
}

#[test]
fn a_run_that_ends_at_the_cutoff_stays_solved_in_a_stored_model_under_par1() {
    let mut scenario = scenario(60, 1);
    let cutoff = scenario.cutoff.unwrap();
    for run in scenario.runs.iter_mut().filter(|run| run.status == solvefolio_scenario::Status::Ok) {
        run.values[0] = cutoff;
    }
    let data = Dataset::new(&scenario, &Scoring { penalty: 1.0, ..Scoring::default() }).unwrap();
    let model = Model::train(&data, &Config::default(), 1).unwrap();
    let restored = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    let plans = vec![solvefolio_scenario::Plan::only(3); data.len()];
    let plans = plans.into_iter().map(|mut plan| {
        plan.cores[0].splice(..0, model.steps().into_iter().map(solvefolio_scenario::Step::Features));
        plan
    });
    let plans: Vec<_> = plans.collect();
    let chance = |model: &Model| model.explain(&data.instances, &plans).unwrap()[0].chance.unwrap();
    assert!(chance(&model) > 0.1);
    assert_eq!(chance(&restored), chance(&model));
}

#[test]
fn stored_models_plan_alike_and_damage_is_refused() {
    let mut data = dataset(60);
    data.distrust.insert("b".into(), ["unsat".into()].into());
    for config in configs(&data) {
        let model = Model::train(&data, &config, 1).unwrap();
        let mut bytes = model.to_bytes().unwrap();
        let plans = |model: &Model| model.plan(&data.instances, &model.resources()).unwrap();
        let restored = Model::from_bytes(&bytes).unwrap();
        assert_eq!(plans(&restored), plans(&model));
        assert_eq!(restored.distrust(), &data.distrust);
        let refusal = |bytes: &[u8]| Model::from_bytes(bytes).err().unwrap().to_string();
        assert!(refusal(&bytes[..bytes.len() - 1]).contains("damaged"));
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        assert!(refusal(&bytes).contains("damaged"));
        bytes["solvefolio model\n".len()] += 1;
        assert!(refusal(&bytes).contains("update Solvefolio"));
    }
}

#[test]
fn plans_keep_to_what_is_available_and_to_a_new_time_limit() {
    let data = dataset(60);
    for config in configs(&data) {
        let model = Model::train(&data, &config, 1).unwrap();
        for (limit, available) in
            [(0.05, [true; 4]), (20.0, [false, true, true, false]), (1e9, [false, false, false, true])]
        {
            let resources =
                Resources { available: available.into(), ..Resources::new(available.len(), Some(limit), 3) };
            for plan in model.plan(&data.instances, &resources).unwrap() {
                assert!(plan.main_choice(Some(limit)).is_some(), "{}", config.to_toml());
                for slots in plan.cores.iter().map(|steps| steps.iter().filter_map(Step::slot).collect_vec())
                {
                    assert!(slots.iter().all(|slot| available[slot.algorithm]));
                    assert!(
                        slots.iter().filter_map(|slot| slot.budget).sum::<f64>() <= limit * 1.01,
                        "{slots:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn degenerate_scenarios_still_get_plans() {
    let base = dataset(12);
    let mut cases =
        vec![dataset(6), base.with_algorithms(&[3]), base.clone(), base.clone(), base.clone(), base];
    cases[2].loss.fill(10.0 * CUTOFF);
    cases[3].loss.fill(0.0);
    cases[4].instances.values.fill(f64::NAN);
    cases[5].objective = Objective::Quality { maximize: false };
    for data in &cases {
        let data = &data.with_losses(&data.loss);
        for config in configs(data) {
            let Evaluation { plans, scores, .. } = evaluate(data, &config);
            assert!(scores.score.is_finite() && plans.iter().all(|plan| plan.main_choice(None).is_some()));
        }
    }
}

#[test]
fn the_default_pays_for_a_dear_step_only_where_the_cheap_ones_leave_doubt() {
    // On small instances the steady algorithm is quick. On large ones, only the dear step tells the kind.
    let mut data = dataset(400);
    let [dear, kind, noise, size] = [0, 0, 1, 2];
    for row in 0..data.len() {
        let (small, values) = (data.instances.values[[row, size]] < 7.0, &mut data.instances.values);
        values.swap([row, kind], [row, noise]);
        let loss = |algorithm| match (small, algorithm == 3, algorithm == row % 3) {
            (true, true, _) => 1.0,
            (false, _, true) => 60.0,
            _ => 10.0 * CUTOFF,
        };
        data.loss.row_mut(row).indexed_iter_mut().for_each(|(algorithm, cell)| *cell = loss(algorithm));
        data.instances.costs[[row, dear]] = 30.0;
    }
    let data = data.with_losses(&data.loss);
    let result = evaluate(&data, &Config::default());
    let paying = |small: bool| {
        let rows =
            (0..data.len()).filter(|&row| (data.instances.values[[row, size]] < 7.0) == small).collect_vec();
        let paid = rows.iter().filter(|&&row| {
            data.trace(row, &result.plans[row].cores[0], 0.0).any(|(step, ..)| step == Step::Features(dear))
        });
        paid.count() as f64 / rows.len() as f64
    };
    assert!(paying(true) < 0.3 && paying(false) > 0.9, "{} and {}", paying(true), paying(false));
}

#[test]
fn explanations_name_like_instances_and_flag_strange_ones() {
    let data = dataset(90);
    let model = Model::train(&data, &Config::default(), 1).unwrap();
    let mut instances = data.instances.subset(&[1, 1]);
    instances.values.row_mut(1).fill(1e6);
    let explanations =
        model.explain(&instances, &model.plan(&instances, &model.resources()).unwrap()).unwrap();
    let (known, strange) = (&explanations[0], &explanations[1]);
    assert!(known.chance.unwrap() > 0.8 && !known.unfamiliar && strange.unfamiliar);
    assert_eq!((known.algorithms[0].algorithm.as_str(), known.similar[0].instance.as_str()), ("b", "i0001"));
    assert!(known.algorithms[0].high.unwrap() < 15.0 && known.algorithms[3].median.is_none());
}

#[test]
fn settings_are_checked_by_name_and_range() {
    let refusal = |text| Config::from_toml(text).unwrap_err().to_string();
    assert!(refusal("tress = 5").contains("did you mean 'trees'?"));
    assert!(refusal("trees = 0").contains("from 1"));
    assert!(refusal("selector = 'suny'").contains("did you mean 'sunny'?"));
    let config = Config::from_toml("selector = 'regression'\nmodel = 'linear'\ntrees = 5").unwrap();
    assert_eq!(
        (config.unread().unwrap(), Config::from_toml(&config.to_toml()).unwrap()),
        (vec!["trees"], config)
    );
    let mut quality = dataset(6);
    quality.objective = Objective::Quality { maximize: false };
    assert!(!BuiltinSelector::named("sunny").unwrap().about.applies_to(&quality));
    assert!(matches!(Model::train(&quality, &Config::named("sunny"), 1), Err(Error::NotApplicable { .. })));
}

#[test]
fn a_selector_never_reads_a_setting_that_it_does_not_list() {
    let data = dataset(45);
    let shared = "steps = ['dear']\nfilter = 1\npca = 1\nimpute-censored = true\nneighbours = 1\nblur = 2.0\n\
        shrinkage = 1.0\nmodel = 'linear'\ntrees = 1\nfeature-share = 0.01\nmin-leaf = 40\nmax-depth = 1";
    let shared = Config::from_toml(shared).unwrap();
    for about in SELECTORS.iter().map(|known| known.about).filter(|about| about.applies_to(&data)) {
        let all = Config { selector: about.name.into(), ..shared.clone() };
        let unread = all.unread().unwrap();
        let mut settings = all.settings();
        settings.retain(|name, _| name == "selector" || unread.contains(&name.as_str()));
        settings.insert("model".into(), "linear".into());
        let given = Config::from_settings(settings).unwrap();
        let plain = Config { model: given.model, ..Config::named(about.name) };
        assert!(given.check().unwrap_err().to_string().contains("does not read"));
        assert_eq!(evaluate(&data, &given).plans, evaluate(&data, &plain).plans, "{}", about.name);
    }
}

#[test]
fn very_many_pairs_are_announced_unless_few_are_kept() {
    let mut many = scenario(30, 1);
    many.algorithms = (0..100).map(|algorithm| format!("a{algorithm}")).collect();
    let copies = |run: &RunRecord| {
        (0..25).map(|copy| RunRecord { algorithm: 4 * copy + run.algorithm, ..run.clone() }).collect_vec()
    };
    many.runs = many.runs.iter().flat_map(copies).collect();
    let data = Dataset::new(&many, &Scoring::default()).unwrap();
    let warning = |config: Config| config.check().unwrap().cost_warning(&data);
    let pairwise = Config::named("pairwise-classification");
    assert!(
        warning(pairwise.clone()).is_some_and(|text| text.contains("4950 pairs") && text.contains("--keep"))
    );
    assert_eq!(warning(Config { keep: Some(20), ..pairwise }), None);
    assert_eq!(warning(Config::named("regression")), None);
}
