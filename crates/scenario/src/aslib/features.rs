//! Reading the values, statuses and costs of instance or algorithm features.

use std::collections::HashMap;

use itertools::Itertools;

use super::arff::{self, Kind};
use super::folder::{ArffRow, ArffTable, Folder};
use crate::names::{self, Interner, Order};
use crate::{Feature, FeatureRecord, FeatureSchema, FeatureTable, Status};

/// What a set of feature files describes.
#[derive(Clone, Copy)]
pub struct FeatureSubject {
    /// The start of the files' names.
    pub prefix: &'static str,
    /// The column that names the subject.
    pub key: &'static str,
}

pub const INSTANCES: FeatureSubject = FeatureSubject { prefix: "feature", key: "instance_id" };
pub const ALGORITHMS: FeatureSubject = FeatureSubject { prefix: "algorithm_feature", key: "algorithm" };

impl FeatureSubject {
    pub fn file(self, part: &str) -> String {
        format!("{}_{part}.arff", self.prefix)
    }
}

struct FeatureReader<'a> {
    folder: &'a mut Folder,
    subject: FeatureSubject,
    /// The subjects in the order of the values file.
    names: Interner,
    table: FeatureTable,
    /// A subject and repetition's index in the records.
    index: HashMap<(usize, u32), usize>,
}

/// The features that `declared` describes, and the subjects that their records index.
pub fn read(
    folder: &mut Folder,
    subject: FeatureSubject,
    declared: &FeatureSchema,
) -> Option<(Interner, FeatureTable)> {
    let values = folder.table(&subject.file("values"))?;
    let mut reader = FeatureReader {
        folder,
        subject,
        names: Interner::default(),
        table: FeatureTable::default(),
        index: HashMap::new(),
    };
    let whole = reader.values(&values, declared)?;
    drop(values);
    reader.per_step("runstatus", whole, |row, column| row.status(column), |record| &mut record.statuses);
    reader.per_step("costs", whole, |row, column| row.seconds(column), |record| &mut record.costs);
    whole.then_some((reader.names, reader.table))
}

impl FeatureReader<'_> {
    /// Tells whether every row could be read.
    fn values(&mut self, file: &ArffTable, declared: &FeatureSchema) -> Option<bool> {
        let [name, repetition] = self.folder.columns(file, [self.subject.key, "repetition"])?;
        let columns = file.other_columns(&[name, repetition]);
        self.table.schema = self.schema(file, &columns, declared);
        let mut levels = vec![Interner::default(); columns.len()];
        let described: HashMap<_, _> =
            declared.features.iter().map(|feature| (&feature.name, &feature.levels)).collect();
        for (levels, &column) in levels.iter_mut().zip(&columns) {
            let attribute = &file.attributes[column];
            match (&attribute.kind, described.get(&attribute.name)) {
                (Kind::Nominal(declared), _) | (Kind::Numeric, Some(&declared)) => {
                    *levels = declared.iter().collect()
                }
                _ => {}
            }
        }
        let steps = declared.steps.len();
        let whole = self.folder.read_rows(file, |row| {
            let mut values = Vec::with_capacity(columns.len());
            let value = |(&column, levels): (&usize, &mut Interner)| {
                let text = row.text(column);
                match (&file.attributes[column].kind, levels) {
                    (Kind::Numeric, levels) if levels.names().is_empty() || arff::is_missing(text) => {
                        row.number(column)
                    }
                    (Kind::Numeric, levels) => match row.count(column)? {
                        level if (level as usize) < levels.names().len() => Ok(level.into()),
                        _ => Err(row.complaint(column, "the number of a level in the description, from 0")),
                    },
                    (_, levels)
                        if levels.get(text).is_none() && (arff::is_missing(text) || text == "NaN") =>
                    {
                        Ok(f64::NAN)
                    }
                    (Kind::Text, levels) => Ok(levels.intern(text) as f64),
                    (Kind::Nominal(_), levels) => levels
                        .get(text)
                        .map(|level| level as f64)
                        .ok_or_else(|| row.complaint(column, "a declared level")),
                }
            };
            for cell in columns.iter().zip(&mut levels) {
                values.push(value(cell)?);
            }
            let record = FeatureRecord {
                subject: self.names.intern(row.text(name)),
                repetition: row.count(repetition)?,
                values,
                statuses: vec![Status::Ok; steps],
                costs: vec![f64::NAN; steps],
            };
            if self.index.insert((record.subject, record.repetition), self.table.records.len()).is_some() {
                return Err(repeated(row.text(name), record.repetition));
            }
            self.table.records.push(record);
            Ok(())
        });
        levels.iter().enumerate().for_each(|(feature, levels)| self.sort_levels(feature, levels));
        Some(whole)
    }

    fn sort_levels(&mut self, feature: usize, levels: &Interner) {
        if levels.names().is_empty() {
            return;
        }
        let order = Order::of(levels.names());
        self.table.schema.features[feature].levels = order.apply(levels.names());
        let values = self.table.records.iter_mut().map(|record| &mut record.values[feature]);
        values.filter(|value| !value.is_nan()).for_each(|value| *value = order.new[*value as usize] as f64);
    }

    /// The declared steps, over the features that the file really has.
    fn schema(&mut self, file: &ArffTable, columns: &[usize], declared: &FeatureSchema) -> FeatureSchema {
        let present: Interner = columns.iter().map(|&column| &file.attributes[column].name).collect();
        let described: Interner = declared.features.iter().map(|feature| &feature.name).collect();
        let mut compare = |these: &Interner, those: &Interner, complaint: &str| {
            let lacking = these.names().iter().filter(|name| those.get(name).is_none()).collect_vec();
            if !lacking.is_empty() {
                self.folder.warn(&file.file, None, format!("{complaint}: {}", names::listed(&lacking)));
            }
        };
        compare(&described, &present, "features in the description that have no column");
        compare(&present, &described, "columns that no feature step provides, which go unused");
        let mut schema = declared.clone();
        schema.features = present.names().iter().map(Feature::numeric).collect();
        for step in &mut schema.steps {
            step.provides =
                step.provides.iter().filter_map(|&f| present.get(&declared.features[f].name)).collect();
        }
        schema
    }

    /// Reads an optional file with one column per step into a `field` of the records.
    fn per_step<T: Copy>(
        &mut self,
        part: &str,
        match_rows: bool,
        parse: impl Fn(&ArffRow, usize) -> Result<T, String>,
        field: impl Fn(&mut FeatureRecord) -> &mut Vec<T>,
    ) -> Option<()> {
        let file = self.folder.optional_table(&self.subject.file(part))?;
        let [name, repetition] = self.folder.columns(&file, [self.subject.key, "repetition"])?;
        let mut columns = Vec::new();
        for (index, step) in self.table.schema.steps.iter().enumerate() {
            match file.column(&step.name) {
                Some(column) => columns.push((index, column)),
                None => self.folder.warn(
                    &file.file,
                    None,
                    format!("there is no column for the step '{}'", step.name),
                ),
            }
        }
        // A subject's entries, by repetition: these files may have fewer repetitions than the values.
        let mut entries = vec![HashMap::<u32, Vec<T>>::new(); self.names.names().len()];
        let whole = self.folder.read_rows(&file, |row| {
            let (count, values) =
                (row.count(repetition)?, columns.iter().map(|&(_, c)| parse(row, c)).try_collect()?);
            let earlier =
                self.names.get(row.text(name)).and_then(|subject| entries[subject].insert(count, values));
            earlier.map_or(Ok(()), |_| Err(repeated(row.text(name), count)))
        });
        if whole && match_rows {
            let present = entries.iter().map(|entries| !entries.is_empty()).collect_vec();
            self.folder.require_all(&file.file, "row", &self.names, &present);
        }
        for record in &mut self.table.records {
            let entries = &entries[record.subject];
            let last = || entries.iter().max_by_key(|(count, _)| **count).map(|(_, values)| values);
            let values = entries.get(&record.repetition).or_else(last).into_iter().flatten();
            columns.iter().zip(values).for_each(|(&(step, _), &value)| field(record)[step] = value);
        }
        Some(())
    }
}

fn repeated(name: &str, repetition: u32) -> String {
    format!("'{name}' has repetition {repetition} twice")
}
