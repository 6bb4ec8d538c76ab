//! A matrix of correlations as coloured squares.

use itertools::Itertools;
use ndarray::Array2;

use super::canvas::{Anchor, Canvas, Position, Svg, widest};
use super::style::{FONT_SIZE, PALETTE, WIDE};
use crate::label::Label;

/// The room right of the matrix, for the key.
const KEY: f64 = 64.0;
/// The side of a square that has room for its figure.
const ROOMY: f64 = 40.0;

/// Blue for 1 and vermilion for −1. What is weaker lets the background through, which may be dark.
fn fill(canvas: &mut Canvas, outline: &str, correlation: f64) {
    let colour = PALETTE[usize::from(correlation < 0.0)];
    canvas.group(&format!(r#"opacity="{:.2}""#, correlation.abs()), |canvas| canvas.shape(outline, colour));
}

fn rectangle(corner: Position, width: f64, height: f64) -> String {
    format!("M{} {}h{width}v{height}h-{width}z", corner.0, corner.1)
}

/// Draws a symmetric `matrix` whose rows and columns are `names`.
pub fn heat_map(names: &[&Label], matrix: &Array2<f64>) -> Svg {
    let count = names.len() as f64;
    let full_margin = widest(names.iter().copied()) + 10.0;
    let pitch = ((WIDE - KEY - 0.8 * full_margin) / count)
        .clamp(10.0, if count > 16.0 { 19.0 } else { ROOMY })
        .floor();
    let font_size = pitch.min(FONT_SIZE);
    let margin = (full_margin * font_size / FONT_SIZE).ceil();
    let side = margin + pitch * count;
    let starts = (0..names.len()).map(|index| margin + pitch * index as f64).collect_vec();

    let mut canvas = Canvas::new(side + KEY, side.max(margin + 110.0) + 8.0);
    canvas.group(&format!(r#"class="rows" font-size="{font_size}""#), |canvas| {
        for (name, start) in names.iter().zip(&starts) {
            canvas.label((margin - 5.0, start + pitch / 2.0), Anchor::End, name);
        }
    });
    canvas.group(&format!(r#"font-size="{font_size}""#), |canvas| {
        for (name, start) in names.iter().zip(&starts) {
            canvas.label((start + pitch / 2.0, margin - 5.0), Anchor::Rising, name);
        }
    });
    // Squares of one value are one path, which keeps the picture small.
    let squares = matrix.indexed_iter().into_group_map_by(|(_, value)| (100.0 * **value).round() as i32);
    for (hundredths, squares) in squares.into_iter().sorted_by_key(|&(hundredths, _)| hundredths) {
        let value = f64::from(hundredths) / 100.0;
        let corners = squares.iter().map(|&((row, column), _)| (starts[column], starts[row])).collect_vec();
        let outline = corners.iter().map(|&corner| rectangle(corner, pitch, pitch)).join("");
        canvas.group(&format!(r#"data-correlation="{value:.2}""#), |canvas| {
            fill(canvas, &outline, value);
            for (x, y) in corners.into_iter().filter(|_| pitch >= ROOMY) {
                let ink = if value.abs() > 0.75 { r#"fill="white""# } else { "" };
                let centre = (x + pitch / 2.0, y + pitch / 2.0);
                canvas.group(ink, |canvas| canvas.text(centre, Anchor::Middle, &format!("{value:.2}")));
            }
        });
    }
    for step in 0..=20 {
        let value = 1.0 - f64::from(step) / 10.0;
        let y = margin + 5.0 * f64::from(step);
        fill(&mut canvas, &rectangle((side + 16.0, y), 14.0, 5.0), value);
        if step % 10 == 0 {
            canvas.text((side + 36.0, y + 2.5), Anchor::Start, &format!("{value:.0}"));
        }
    }
    canvas.finish()
}
