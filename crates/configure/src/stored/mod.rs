//! The file of a [`Suggester`]. What it holds are types of their own, which never change.

mod space;

use std::path::Path;

use serde::{Deserialize, Serialize};
use solvefolio_learn::stored::StoredForm;
use solvefolio_learn::stored::v1::{EncoderV1, PredictorV1};
use solvefolio_scenario::stored::{Envelope, SchemaV1};
use solvefolio_scenario::{FeatureSchema, Problem, files};

use self::space::SpaceFileV1;
use crate::{Error, PerInstance, SpaceFile, Suggester};

const ENVELOPE: Envelope =
    Envelope { kind: "configuration model", signature: b"solvefolio configurations\n", version: 2 };
const SIZE_LIMIT: u64 = 2 << 30;

#[derive(Deserialize)]
struct SuggesterV1<'a> {
    parameters: SpaceFileV1,
    is_sat: bool,
    builtin_steps: Vec<String>,
    feature_limit: f64,
    schema: SchemaV1,
    #[serde(borrow)]
    model: PerInstanceV1<'a>,
}

/// Version 2 names its domain, and can be restricted to configurations that have run.
#[derive(Serialize, Deserialize)]
struct SuggesterV2<'a> {
    parameters: SpaceFileV1,
    domain: String,
    builtin_steps: Vec<String>,
    feature_limit: f64,
    schema: SchemaV1,
    #[serde(borrow)]
    model: PerInstanceV1<'a>,
    restricted: bool,
}

#[derive(Serialize, Deserialize)]
struct PerInstanceV1<'a> {
    #[serde(borrow)]
    encoder: EncoderV1<'a>,
    #[serde(borrow)]
    predictor: PredictorV1<'a>,
    starts: Vec<Vec<Option<f64>>>,
}

impl<'a> From<SuggesterV1<'a>> for SuggesterV2<'a> {
    fn from(old: SuggesterV1<'a>) -> Self {
        let SuggesterV1 { parameters, is_sat, builtin_steps, feature_limit, schema, model } = old;
        let domain = if is_sat { "sat" } else { "generic" }.into();
        Self { parameters, domain, builtin_steps, feature_limit, schema, model, restricted: false }
    }
}

impl<'a> SuggesterV2<'a> {
    fn of(suggester: &'a Suggester) -> Self {
        let PerInstance { encoder, predictor, starts, restricted } = &suggester.model;
        Self {
            parameters: SpaceFileV1::of(&suggester.parameters),
            domain: suggester.domain.name().into(),
            builtin_steps: suggester.builtin_steps.clone(),
            feature_limit: suggester.feature_limit,
            schema: SchemaV1::from(&*suggester.schema),
            model: PerInstanceV1 {
                encoder: StoredForm::of(encoder),
                predictor: StoredForm::of(predictor),
                starts: starts.iter().map(|start| start.values().to_vec()).collect(),
            },
            restricted: *restricted,
        }
    }

    /// None if the parts do not fit together.
    fn restore(self) -> Option<Suggester> {
        let parameters: SpaceFile = self.parameters.restore()?;
        let schema = FeatureSchema::from(self.schema);
        let starts = self.model.starts.into_iter().map(|values| parameters.space.configuration(values));
        let model = PerInstance {
            encoder: self.model.encoder.restore(),
            predictor: self.model.predictor.restore(),
            starts: starts.collect::<Option<_>>()?,
            restricted: self.restricted,
        };
        let fits = schema.is_sound()
            && self.feature_limit > 0.0
            && model.fits(&parameters.space, schema.features.len());
        fits.then_some(Suggester {
            parameters,
            domain: self.domain.parse().ok()?,
            builtin_steps: self.builtin_steps,
            feature_limit: self.feature_limit,
            schema: schema.into(),
            model,
        })
    }
}

impl Suggester {
    /// The content of its file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(ENVELOPE.seal(&SuggesterV2::of(self))?)
    }

    /// Reads a file of this version or an earlier one.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let opened = Self::from_bytes(&files::read_bytes(path, SIZE_LIMIT)?);
        opened.map_err(|error| Error::File(Problem::new(path, None, error.to_string()).into()))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, solvefolio_scenario::Error> {
        let content = ENVELOPE.open(bytes)?;
        let stored: SuggesterV2 = match content.version {
            1 => content.decode::<SuggesterV1>()?.into(),
            _ => content.decode()?,
        };
        stored.restore().ok_or(ENVELOPE.damaged())
    }
}
