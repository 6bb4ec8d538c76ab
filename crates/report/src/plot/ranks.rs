//! Demšar's critical-difference diagram.

use itertools::Itertools;

use super::canvas::{Anchor, Canvas, Stroke, Svg, widest};
use super::frame::{Axis, Frame, MARGIN};
use super::scale::Scale;
use super::style::{GRID, INK, PALETTE};
use crate::label::Label;

const PITCH: f64 = 24.0;

/// The longest runs of ascending `ranks` that span no more than `critical`, by their first and last index.
fn cliques(ranks: &[f64], critical: f64) -> Vec<(usize, usize)> {
    let lasts = ranks.iter().map(|first| ranks.partition_point(|rank| rank - first <= critical) - 1);
    lasts.enumerate().dedup_by(|a, b| a.1 == b.1).filter(|(first, last)| first < last).collect()
}

/// Draws each name at its mean rank, best first, and joins those that differ by no more than `critical`.
pub fn critical_difference(ranked: &[(Label, f64)], critical: f64, width: f64) -> Svg {
    let ranks = ranked.iter().map(|&(_, rank)| rank).collect_vec();
    let cliques = cliques(&ranks, critical);
    let left = widest(ranked.iter().map(|(name, _)| name)) + 16.0;
    let top = 34.0 + 9.0 * cliques.len() as f64;
    let frame = Frame { corner: (left, top), size: (width - left - 44.0, PITCH * ranks.len() as f64) };
    let scale = Scale::linear([1.0, ranks.len() as f64]);
    let places = ranks.iter().map(|&rank| frame.at(scale.share(rank), 0.0).0).collect_vec();

    let mut canvas = Canvas::new(width, top + frame.size.1 + MARGIN.1);
    frame.draw_x_axis(&mut canvas, &Axis::counting("Mean rank", 1, ranks.len()));
    canvas.text((width - 44.0, 10.0), Anchor::End, &format!("Critical difference: {critical:.2}"));
    for (row, ((name, rank), &x)) in ranked.iter().zip(&places).enumerate() {
        let y = top + PITCH * (row as f64 + 0.5);
        canvas.label((left - 8.0, y), Anchor::End, name);
        canvas.line([(left, y), (x, y)], Stroke::solid(GRID, 1.0));
        canvas.line([(x, 24.0), (x, y)], Stroke::solid(INK, 1.0));
        canvas.rect((x - 3.5, y - 3.5), (7.0, 7.0), INK);
        canvas.text((x + 8.0, y), Anchor::Start, &format!("{rank:.2}"));
    }
    for (row, &(first, last)) in cliques.iter().enumerate() {
        let y = 31.0 + 9.0 * row as f64;
        canvas.line([(places[first] - 4.0, y), (places[last] + 4.0, y)], Stroke::solid(PALETTE[0], 4.0));
    }
    canvas.finish()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_longest_runs_are_joined() {
        assert_eq!(super::cliques(&[1.0, 1.5, 2.0, 2.9, 5.0], 1.0), [(0, 2), (2, 3)]);
    }
}
