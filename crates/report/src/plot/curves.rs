//! Line plots in which a few curves stand out from many.

use itertools::Itertools;
use rayon::prelude::*;

use super::canvas::{Anchor, Canvas, Position, Stroke, Svg};
use super::frame::{Axis, Frame, MARGIN};
use super::legend::Legend;
use super::style::{GREY, INK, MUTED, PALETTE, WIDE};
use crate::label::Label;

/// The length of a line in the legend, with the space after it.
const SAMPLE: f64 = 34.0;
/// The room above the frame, where the page names the line that the reader has asked for.
const TOP: f64 = 22.0;
/// By how many pixels a drawn line may miss a point.
const TOLERANCE: f64 = 0.4;

/// A named line through points in the units of the axes.
#[derive(Clone)]
pub struct Curve {
    name: String,
    stroke: Stroke,
    /// What the legend says; curves that share it have one entry.
    legend: Label,
    points: Vec<Position>,
}

impl Curve {
    fn new(name: Label, stroke: Stroke) -> Self {
        Self { name: name.full.clone(), stroke, legend: name, points: Vec::new() }
    }

    /// A curve that others are compared with: the first is dotted, the second solid, the third dashed.
    pub fn baseline(name: Label, index: usize) -> Self {
        Self::new(name, Stroke { colour: INK, width: 1.6, dashes: ["2 3", "none", "8 4"][index % 3] })
    }

    /// The `index`th curve that the plot is about.
    pub fn highlighted(name: Label, index: usize) -> Self {
        const DASHES: [&str; 5] = ["none", "7 3", "9 3 2 3", "3 2", "14 4"];
        let width = if index == 0 { 2.8 } else { 1.8 };
        Self::new(
            name,
            Stroke { colour: PALETTE[index % PALETTE.len()], width, dashes: DASHES[index % DASHES.len()] },
        )
    }

    /// One of a few that the plot is not about.
    pub fn beside(name: Label, index: usize) -> Self {
        Self::new(name, Stroke { colour: MUTED, width: 1.0, dashes: ["6 3", "1 2", "8 2 1 2"][index % 3] })
    }

    /// One of many, which the legend calls `crowd`.
    pub fn background(name: Label, crowd: &str) -> Self {
        Self { legend: crowd.into(), ..Self::new(name, Stroke::solid(GREY, 0.8)) }
    }

    pub fn through(self, points: impl IntoIterator<Item = Position>) -> Self {
        Self { points: points.into_iter().collect(), ..self }
    }
}

/// Draws `curves` with the first on top, and a legend in their order.
pub fn curves(x: &Axis, y: &Axis, curves: &[Curve], width: f64) -> Svg {
    let height = if width < WIDE { 320.0 } else { 400.0 };
    let keys = curves.iter().unique_by(|curve| &curve.legend.full).collect_vec();
    let legend = Legend::new(keys.iter().map(|curve| &curve.legend), SAMPLE, width, height);
    let size = (legend.plot_width - MARGIN.0 - 16.0, height - TOP - MARGIN.1);
    let frame = Frame { corner: (MARGIN.0, TOP), size };
    let lines = curves.par_iter().map(|curve| {
        let places =
            curve.points.iter().map(|point| frame.at(x.scale.share(point.0), y.scale.share(point.1)));
        simplified(&places.collect_vec())
    });
    let lines: Vec<_> = lines.collect();

    let mut canvas = Canvas::new(width, legend.height);
    frame.draw_axes(&mut canvas, x, y);
    canvas.group(r#"class="curves""#, |canvas| {
        for (curve, line) in curves.iter().zip(lines).rev() {
            canvas.hinted(&curve.name, |canvas| canvas.line(line, curve.stroke));
        }
    });
    for (curve, (x, y)) in keys.into_iter().zip(legend.places) {
        canvas.line([(x, y), (x + SAMPLE - 6.0, y)], curve.stroke);
        canvas.label((x + SAMPLE, y), Anchor::Start, &curve.legend);
    }
    canvas.finish()
}

/// Leaves out the points that a straight line passes closely enough (Douglas and Peucker, 1973).
fn simplified(points: &[Position]) -> Vec<Position> {
    let mut kept = Vec::from_iter(points.first().copied());
    let mut spans = if points.len() > 1 { vec![(0, points.len() - 1)] } else { Vec::new() };
    while let Some((first, last)) = spans.pop() {
        let misses = (first + 1..last).map(|index| (index, miss(points[first], points[last], points[index])));
        match misses.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, most)) if most > TOLERANCE * TOLERANCE => {
                spans.extend([(index, last), (first, index)])
            }
            _ => kept.push(points[last]),
        }
    }
    kept
}

/// The squared distance of `point` from the line through `from` and `to`.
fn miss(from: Position, to: Position, point: Position) -> f64 {
    let across = to.0 - from.0;
    let down = to.1 - from.1;
    let area = across * (point.1 - from.1) - down * (point.0 - from.0);
    area * area / (across * across + down * down).max(f64::MIN_POSITIVE)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_corners_are_kept() {
        let points = [(0.0, 0.0), (5.0, 0.1), (10.0, 0.0), (10.0, 4.0), (10.0, 9.0)];
        assert_eq!(super::simplified(&points), [(0.0, 0.0), (10.0, 0.0), (10.0, 9.0)]);
    }
}
