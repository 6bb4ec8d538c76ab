//! Mixed-integer programs: MPS files, and checked solutions.

mod features;
mod mps;
mod output;
mod program;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use super::definition::{Content, Definition, Named, Reader, open_text};
use super::preset::{Preset, PresetForm};
use crate::Error;
use program::LinearProgram;

pub const DEFINITION: Definition = Definition {
    name: "mip",
    endings: &["mps"],
    exit_codes: &[0],
    // Twice the gap within which HiGHS calls a solution optimal.
    tolerance: Some(2e-4),
    presets,
    read,
    features: Some(|| LinearProgram::default().features()),
};

/// CBC ignores `OBJSENSE` and GLPK refuses it, so these two are told by a switch to maximise.
fn presets() -> Vec<Preset> {
    vec![
        Preset {
            seeding: &["--random_seed={seed}"],
            // Otherwise it takes half the cores, and every run adds to a log in the user's folder.
            settings: Some(("--options_file", "threads = 1\nlog_file = /dev/null\n")),
            form: PresetForm::Regular,
            ..Preset::new("highs", &["--solution_file", "{result}", "{args}", "{instance}"])
        },
        Preset {
            seeding: &["-r", "{seed}"],
            form: PresetForm::Regular,
            ..Preset::new("scip", &["{args}", "-f", "{instance}"])
        },
        Preset {
            seeding: &["-randomCbcSeed", "{seed}", "-randomSeed", "{seed}"],
            switch: &["-maximize"],
            form: PresetForm::Old,
            ..Preset::new("cbc", &["{instance}", "{args}", "-solve", "-solution", "{result}"])
        },
        Preset {
            name: "glpk".into(),
            switch: &["--max"],
            form: PresetForm::Old,
            ..Preset::new("glpsol", &["--freemps", "{args}", "{instance}", "--write", "{result}"])
        },
    ]
}

fn read(path: &Path) -> Result<Arc<dyn Content>, Error> {
    Ok(Arc::new(mps::read(open_text(path)?, path)?))
}

impl Content for LinearProgram {
    fn reader(&self) -> Box<dyn Reader + '_> {
        Box::new(output::MipOutput::new(self))
    }

    fn features(&self) -> Named {
        features::of(self)
    }

    fn write(&self, form: PresetForm, out: &mut dyn Write) -> io::Result<()> {
        self.write_mps(form != PresetForm::Old, out)
    }

    fn needs_switch(&self) -> bool {
        self.maximize
    }

    fn maximizes(&self) -> bool {
        self.maximize
    }
}
