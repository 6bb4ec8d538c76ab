//! Models and online state. Each input gets the right checksum, as a file that someone crafted would have.

use std::sync::Arc;

use solvefolio::{Instances, Model, Plan};
use solvefolio_configure::Suggester;
use solvefolio_scenario::{FeatureSchema, FeatureTable, Resources, write_plans};
use solvefolio_select::online::{Attempt, Experience, Online};

use crate::scratch::Scratch;

/// After the signature's line come the version, the checksum and the content.
fn resealed(input: &[u8]) -> Option<Vec<u8>> {
    let (head, content) = input.split_at_checked(input.iter().position(|&byte| byte == b'\n')? + 9)?;
    Some([&head[..head.len() - 4], &crc32fast::hash(content).to_le_bytes(), content].concat())
}

/// One instance whose features are missing, and two that have them.
fn instances(schema: &Arc<FeatureSchema>) -> Instances {
    let table = FeatureTable { schema: (**schema).clone(), records: Vec::new() };
    let mut instances =
        Instances { schema: schema.clone(), ..Instances::new(&["a", "b", "c"].map(String::from), &table) };
    instances.values.row_mut(1).fill(1.0);
    instances.values.row_mut(2).fill(35.0);
    instances
}

fn check_plans(instances: &Instances, algorithms: &[String], plans: &[Plan]) {
    write_plans(&mut std::io::sink(), instances, algorithms, plans.iter().enumerate()).unwrap();
    assert!(plans.iter().filter_map(|plan| plan.main_choice(None)).all(|main| main < algorithms.len()));
}

pub fn model(input: &[u8]) -> Option<()> {
    let model = Model::from_bytes(&resealed(input)?).ok()?;
    let (instances, mut others) = (instances(&model.schema), Resources { cores: 2, ..model.resources() });
    others.available[0] = false;
    for resources in [model.resources(), others] {
        let plans = model.plan(&instances, &resources).unwrap();
        check_plans(&instances, &model.algorithms, &plans);
        let _ = model.explain(&instances, &plans);
    }
    Online::from_model(&model, Default::default(), 1).into_iter().for_each(go_on);
    Some(())
}

pub fn state(input: &[u8]) -> Option<()> {
    Online::from_bytes(&resealed(input)?).ok().map(go_on)
}

/// Plans and learns a few times. What is then stored must open again.
fn go_on(mut learner: Online) {
    let instances = instances(learner.schema());
    for (row, features) in instances.values.rows().into_iter().enumerate() {
        let resources = Resources::new(learner.algorithms().len(), learner.objective().cutoff(), 1);
        check_plans(&instances, learner.algorithms(), &[instances.plan(row, &learner, resources)]);
        let attempts =
            vec![Attempt { algorithm: learner.add_algorithm("new"), seconds: 1.0, solved: row > 0 }];
        let costs = instances.costs.row(row).to_vec();
        learner.update(Experience { features: features.to_vec(), costs, attempts }).unwrap();
    }
    Online::from_bytes(&learner.to_bytes().unwrap()).unwrap();
}

pub fn configurations(input: &[u8]) -> Option<()> {
    let scratch = Scratch::new();
    let suggester = Suggester::read(&scratch.write("model", &resealed(input)?)).ok()?;
    let (file, chosen) = (suggester.parameters(), suggester.suggest(&instances(suggester.schema()), 1, 1));
    assert!(file.space.contains(&chosen));
    file.flags.arguments(&file.space, &chosen);
    Some(())
}
