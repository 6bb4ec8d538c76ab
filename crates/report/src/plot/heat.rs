//! A matrix of correlations as coloured squares.

use ndarray::Array2;

use super::WIDE;
use super::canvas::{self, Anchor, Canvas, FONT_SIZE};

/// Blue for 1 and vermilion for −1, through white.
fn colour(correlation: f64) -> String {
    let full = if correlation < 0.0 { [190.0, 80.0, 0.0] } else { [0.0, 76.0, 140.0] };
    let [red, green, blue] = full.map(|full: f64| (255.0 + (full - 255.0) * correlation.abs()) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Draws a symmetric `matrix` whose rows and columns are `names`.
pub fn heat_map(names: &[&str], matrix: &Array2<f64>) -> String {
    let count = names.len() as f64;
    let full_margin = canvas::widest(names.iter().copied()) + 10.0;
    let pitch =
        ((WIDE - 70.0 - 0.8 * full_margin) / count).min(if count > 16.0 { 19.0 } else { 40.0 }).floor();
    let font_size = pitch.min(FONT_SIZE);
    let margin = (full_margin * font_size / FONT_SIZE).ceil();
    let side = margin + pitch * count;
    let mut canvas = Canvas::new(side + 70.0, side.max(margin + 110.0) + 8.0);
    let start = |index: usize| margin + pitch * index as f64;
    canvas.group(&format!(r#"font-size="{font_size}""#), |canvas| {
        for (index, name) in names.iter().enumerate() {
            canvas.name((margin - 5.0, start(index) + pitch / 2.0), Anchor::End, name);
            canvas.name((start(index) + pitch / 2.0, margin - 5.0), Anchor::Rising, name);
        }
    });
    for ((row, column), &value) in matrix.indexed_iter() {
        let (x, y) = (start(column), start(row));
        canvas.hinted(&format!("{} and {}: {value:.2}", names[row], names[column]), |canvas| {
            canvas.rect((x, y), (pitch, pitch), &colour(value));
            if pitch >= 36.0 {
                let ink = if value.abs() > 0.65 { r##"fill="#fff""## } else { "" };
                let centre = (x + pitch / 2.0, y + pitch / 2.0);
                canvas.group(ink, |canvas| canvas.text(centre, Anchor::Middle, &format!("{value:.2}")));
            }
        });
    }
    for step in 0..=20 {
        let (value, y) = (1.0 - f64::from(step) / 10.0, margin + 5.0 * f64::from(step));
        canvas.rect((side + 16.0, y), (14.0, 5.0), &colour(value));
        if step % 10 == 0 {
            canvas.text((side + 36.0, y + 2.5), Anchor::Start, &format!("{value:.0}"));
        }
    }
    canvas.finish()
}
