//! Computing the steps of one instance, one at a time.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use solvefolio_scenario::{Error, FeatureRecord, FeatureSchema, Status, files, limits};

use super::{EXTRACTOR, SatStep, Scanner, StepFindings, StepMethod, base};
use crate::simplify::Simplified;
use crate::work::Deadline;
use crate::{Answer, Formula, input};

/// From so many clauses on, `base` samples and the other steps on formulas stand back.
const HUGE_CLAUSES: usize = 10_000_000;
/// From so many literals on, a single pass over the formula may run well past a deadline.
const LARGE_LITERALS: usize = 500_000;

type Probe = fn(&Simplified, Deadline) -> StepFindings;

/// What one feature step gave.
#[derive(Clone, Debug)]
pub struct Computed {
    /// In the order of the step's `provides`; NaN where a value is missing.
    pub values: Vec<f64>,
    /// `Ok`, `Presolved` or `Timeout`.
    pub status: Status,
    /// `Unknown` unless the step solved the formula.
    pub answer: Answer,
    /// The CPU time that it took.
    pub seconds: f64,
}

#[derive(Default)]
struct Probed {
    values: Vec<f64>,
    answer: Answer,
    /// The time that another thread took.
    seconds_elsewhere: f64,
}

/// The features of one instance. The file is read when a step first needs it, at that step's cost.
pub struct Extractor {
    path: PathBuf,
    /// The bytes of a pipe, kept if a step needs them raw, since it cannot be read again.
    piped: Option<Vec<u8>>,
    formula: Option<Arc<Formula>>,
    simplified: Arc<OnceLock<Simplified>>,
}

impl Extractor {
    /// For the file at `path`; `-` is standard input.
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), piped: None, formula: None, simplified: Arc::default() }
    }

    /// For a formula that has already been read from `path`.
    pub fn with_formula(path: &Path, formula: Arc<Formula>) -> Self {
        Self { formula: Some(formula), ..Self::new(path) }
    }

    /// The instance as a formula, read at most once.
    pub fn formula(&mut self) -> Result<Arc<Formula>, Error> {
        let formula = match (&self.formula, &self.piped) {
            (Some(formula), _) => return Ok(formula.clone()),
            (None, Some(bytes)) => Formula::parse(&bytes[..], input::name(&self.path))?,
            (None, None) => Formula::read(&self.path)?,
        };
        Ok(self.formula.insert(Arc::new(formula)).clone())
    }

    /// Computes one step of `schema`, which may be a model's: steps and features are matched by name.
    ///
    /// Counted work bounds each step, so the `deadline` is only a guard. A step that passes it has no values.
    pub fn compute(
        &mut self,
        schema: &FeatureSchema,
        step: usize,
        deadline: Option<Instant>,
    ) -> Result<Computed, Error> {
        let start = ThreadTime::now();
        if schema.extractor.as_deref() != Some(EXTRACTOR) {
            let other = schema.extractor.as_deref().unwrap_or("another extractor");
            return Err(Error::Unusable(format!(
                "these features are those of {other}; only those of '{EXTRACTOR}' can be computed"
            )));
        }
        if schema.steps.iter().any(|step| !super::needs_formula(&step.name)) {
            self.keep_pipe()?;
        }
        let (wanted, deadline) = (&schema.steps[step], Deadline(deadline));
        let step = SatStep::named(&wanted.name)?;
        let Probed { mut values, answer, seconds_elsewhere } = match step.method {
            StepMethod::Formula(probe) => self.probe(step, probe, deadline)?,
            StepMethod::File(scanner) => {
                Probed { values: self.scan(scanner(), deadline)?, ..Probed::default() }
            }
        };
        let late = deadline.has_passed();
        if late {
            values.clear();
        }
        let status = match answer {
            Answer::Unknown if late => Status::Timeout,
            Answer::Unknown => Status::Ok,
            _ => Status::Presolved,
        };
        let by_name: HashMap<_, _> = (step.features)().into_iter().zip(values).collect();
        let value =
            |&feature: &usize| by_name.get(&schema.features[feature].name).copied().unwrap_or(f64::NAN);
        let values = wanted.provides.iter().map(value).collect();
        Ok(Computed { values, status, answer, seconds: start.elapsed().as_secs_f64() + seconds_elsewhere })
    }

    /// Computes every step of `schema`, each within `limit`. Gives the first answer found, if any.
    pub fn record(
        &mut self,
        schema: &FeatureSchema,
        subject: usize,
        limit: Option<Duration>,
    ) -> Result<(FeatureRecord, Answer), Error> {
        let steps = schema.steps.len();
        let mut record = FeatureRecord {
            subject,
            repetition: 1,
            values: vec![f64::NAN; schema.features.len()],
            statuses: vec![Status::Unknown; steps],
            costs: vec![f64::NAN; steps],
        };
        let mut answer = Answer::Unknown;
        for step in schema.with_requirements(&Vec::from_iter(0..steps)) {
            let computed =
                self.compute(schema, step, limit.and_then(|limit| Instant::now().checked_add(limit)))?;
            for (&feature, value) in schema.steps[step].provides.iter().zip(computed.values) {
                record.values[feature] = value;
            }
            (record.statuses[step], record.costs[step]) = (computed.status, computed.seconds);
            if answer == Answer::Unknown {
                answer = computed.answer;
            }
        }
        Ok((record, answer))
    }

    fn keep_pipe(&mut self) -> Result<(), Error> {
        if self.piped.is_none() && self.formula.is_none() && !input::can_reopen(&self.path) {
            let mut bytes = Vec::new();
            let mut pipe = input::open_raw(&self.path)?.take(limits::TABLE_BYTES);
            pipe.read_to_end(&mut bytes).map_err(Error::io(&self.path))?;
            if pipe.limit() == 0 {
                let limit = limits::TABLE_BYTES.div_ceil(1 << 30);
                return Err(Error::Unusable(format!(
                    "more than the limit of {limit} GiB from a pipe; use a file"
                )));
            }
            self.piped = Some(bytes);
        }
        Ok(())
    }

    fn probe(&mut self, step: &'static SatStep, probe: Probe, deadline: Deadline) -> Result<Probed, Error> {
        let formula = self.formula()?;
        let is_base = step.name == base::STEP.name;
        if formula.len() >= HUGE_CLAUSES || deadline.has_passed() {
            let values =
                if is_base && !deadline.has_passed() { base::estimate(&formula) } else { Vec::new() };
            return Ok(Probed { values, ..Probed::default() });
        }
        let is_large = formula.literals() >= LARGE_LITERALS;
        let simplified = self.simplified.clone();
        let work = move || {
            let simplified = simplified.get_or_init(|| Simplified::new(&formula));
            let decided = simplified.verdict();
            let idle = deadline.has_passed() || (decided.is_some() && !is_base);
            let StepFindings { values, verdict } =
                if idle { Vec::new().into() } else { probe(simplified, deadline) };
            let answer = decided.or(verdict).map(|verdict| simplified.answer(&formula, verdict)).transpose();
            let answer =
                answer.map_err(|wrong| Error::Unusable(format!("feature step {}: {wrong}", step.name)))?;
            Ok(Probed { values, answer: answer.unwrap_or_default(), seconds_elsewhere: 0.0 })
        };
        match deadline.0 {
            Some(deadline) if is_large => await_until(deadline, work),
            _ => work(),
        }
    }

    fn scan(&self, mut scanner: Box<dyn Scanner>, deadline: Deadline) -> Result<Vec<f64>, Error> {
        let mut bytes = match &self.piped {
            Some(bytes) => files::decompress(&bytes[..]).map_err(Error::io(&self.path))?.0,
            None if input::can_reopen(&self.path) => input::open(&self.path)?,
            None => {
                let path = self.path.display();
                return Err(Error::Unusable(format!("{path} cannot be read a second time; use a file")));
            }
        };
        let mut buffer = vec![0; 1 << 16];
        while !deadline.has_passed() {
            match input::fill(&mut bytes, &mut buffer).map_err(Error::io(&self.path))? {
                0 => break,
                filled => scanner.scan(&buffer[..filled]),
            }
        }
        Ok(scanner.finish())
    }
}

/// Does `work` in a thread, and leaves that to itself at the `deadline`. It ends when it next looks at the clock.
fn await_until(
    deadline: Instant,
    work: impl FnOnce() -> Result<Probed, Error> + Send + 'static,
) -> Result<Probed, Error> {
    let (sender, done) = mpsc::channel();
    let worker = std::thread::spawn(move || {
        let start = ThreadTime::now();
        let probed =
            work().map(|probed| Probed { seconds_elsewhere: start.elapsed().as_secs_f64(), ..probed });
        let _ = sender.send(probed);
    });
    let patience = deadline.saturating_duration_since(Instant::now());
    match done.recv_timeout(patience) {
        Ok(probed) => probed,
        Err(RecvTimeoutError::Timeout) => {
            Ok(Probed { seconds_elsewhere: patience.as_secs_f64(), ..Probed::default() })
        }
        Err(RecvTimeoutError::Disconnected) => {
            std::panic::resume_unwind(worker.join().expect_err("the worker sends unless it panics"))
        }
    }
}
