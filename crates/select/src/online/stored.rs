//! The state of an online learner as it is stored. The fields of these types and their order never change.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use solvefolio_learn::stored::StoredForm;
use solvefolio_learn::stored::v1::{EncoderV1, NeighbourForestV1};
use solvefolio_learn::stored_as;
use solvefolio_scenario::stored::{Envelope, ObjectiveV1, SchemaV1};

use super::experience::{Attempt, Experience};
use super::knowledge::Knowledge;
use super::learner::Online;
use super::settings::{Exploration, OnlineSettings};
use crate::Error;
use crate::stored::{SimilarityV1, ViewV1};

const ENVELOPE: Envelope = Envelope { kind: "online state", signature: b"solvefolio state\n", version: 2 };

#[derive(Serialize, Deserialize)]
struct StateV2<'a> {
    history: HistoryV1<'a>,
    distrust: BTreeMap<String, BTreeSet<String>>,
    #[serde(borrow)]
    knowledge: KnowledgeV2<'a>,
    fitted: usize,
}

/// All but the history was fitted to that history, so it is fitted again.
#[derive(Deserialize)]
struct StateV1<'a> {
    history: HistoryV1<'a>,
    #[serde(borrow)]
    _likeness: Option<(ViewV1<'a>, SimilarityV1<'a>)>,
    _hazards: (Vec<[f64; 8]>, Vec<f64>, f64),
    _forest: Option<(EncoderV1<'a>, NeighbourForestV1<'a>)>,
    _fitted: usize,
}

#[derive(Serialize, Deserialize)]
struct HistoryV1<'a> {
    algorithms: Cow<'a, [String]>,
    schema: SchemaV1,
    objective: ObjectiveV1,
    /// An index into [`EXPLORATIONS`].
    exploration: usize,
    featureless: bool,
    half_life: Option<f64>,
    seed: u64,
    steps: Cow<'a, [usize]>,
    experiences: Vec<ExperienceV1<'a>>,
    inherited: usize,
}

const EXPLORATIONS: [Exploration; 4] =
    [Exploration::Greedy, Exploration::EpsilonGreedy, Exploration::Ucb, Exploration::Thompson];

#[derive(Serialize, Deserialize)]
struct ExperienceV1<'a> {
    features: Cow<'a, [f64]>,
    costs: Cow<'a, [f64]>,
    attempts: Vec<AttemptV1>,
}

#[derive(Serialize, Deserialize)]
struct AttemptV1 {
    algorithm: usize,
    seconds: f64,
    solved: bool,
}

#[derive(Serialize, Deserialize)]
struct KnowledgeV2<'a> {
    rows: Cow<'a, [u32]>,
    weights: Cow<'a, [f32]>,
    hazards: Cow<'a, [[f32; 8]]>,
    #[serde(borrow)]
    forest: Option<(EncoderV1<'a>, NeighbourForestV1<'a>)>,
}

stored_as!(Experience => ExperienceV1<'a>, features, costs, attempts);
stored_as!(Attempt => AttemptV1, algorithm, seconds, solved);
stored_as!(Knowledge => KnowledgeV2<'a>, rows, weights, hazards, forest);

impl Online {
    /// The content of a state file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let OnlineSettings { exploration, featureless, half_life } = self.settings;
        let history = HistoryV1 {
            algorithms: Cow::Borrowed(&self.algorithms),
            schema: (&*self.schema).into(),
            objective: self.objective.into(),
            exploration: EXPLORATIONS
                .iter()
                .position(|&known| known == exploration)
                .expect("each has an index"),
            featureless,
            half_life,
            seed: self.seed,
            steps: Cow::Borrowed(&self.steps),
            experiences: StoredForm::of(&self.history),
            inherited: self.inherited,
        };
        let knowledge = StoredForm::of(&self.knowledge);
        Ok(ENVELOPE.seal(&StateV2 {
            history,
            distrust: self.distrust.clone(),
            knowledge,
            fitted: self.fitted,
        })?)
    }

    /// Reads the content of a state file of this or any earlier version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let content = ENVELOPE.open(bytes)?;
        if content.version == 1 {
            let mut online =
                Self::of_history(content.decode::<StateV1>()?.history).ok_or(ENVELOPE.damaged())?;
            online.refit()?;
            return Ok(online);
        }
        let StateV2 { history, distrust, knowledge, fitted } = content.decode()?;
        let unfitted = Self::of_history(history).ok_or(ENVELOPE.damaged())?;
        let online = Self { distrust, knowledge: knowledge.restore(), fitted, ..unfitted };
        let is_sound = fitted <= online.history.len() && online.knowledge.fits(online.shape(), fitted);
        Ok(is_sound.then_some(online).ok_or(ENVELOPE.damaged())?)
    }

    /// A learner with no knowledge yet, unless the history makes no sense.
    fn of_history(stored: HistoryV1) -> Option<Self> {
        let online = Self {
            algorithms: stored.algorithms.into_owned(),
            schema: Arc::new(stored.schema.into()),
            objective: stored.objective.into(),
            settings: OnlineSettings {
                exploration: *EXPLORATIONS.get(stored.exploration)?,
                featureless: stored.featureless,
                half_life: stored.half_life,
            },
            seed: stored.seed,
            steps: stored.steps.into_owned(),
            history: stored.experiences.restore(),
            inherited: stored.inherited,
            distrust: BTreeMap::new(),
            knowledge: Knowledge::default(),
            fitted: 0,
        };
        let is_sound = online.shape().is_sound()
            && online.objective.cutoff().is_some()
            && online.shape().has_steps(&online.steps)
            && online.settings.half_life.is_none_or(|instances| instances >= 1.0)
            && online.inherited <= online.history.len()
            && online.history.iter().all(|experience| online.can_have_had(experience));
        is_sound.then_some(online)
    }
}
