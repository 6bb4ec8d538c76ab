//! Demšar's critical-difference diagram.

use itertools::Itertools;

use super::canvas::{self, Anchor, Canvas, Stroke};
use super::{INK, MUTED, PALETTE, WIDE};

/// The longest runs of ascending `ranks` that span no more than `critical`, by their first and last index.
fn cliques(ranks: &[f64], critical: f64) -> Vec<(usize, usize)> {
    let reach = |first: usize| (first, ranks.partition_point(|rank| rank - ranks[first] <= critical) - 1);
    (0..ranks.len()).map(reach).dedup_by(|a, b| a.1 == b.1).filter(|(first, last)| first < last).collect()
}

/// Draws each name at its mean rank, and joins those that differ by no more than `critical`.
pub fn critical_difference(ranked: &[(&str, f64)], critical: f64) -> String {
    let (names, ranks): (Vec<_>, Vec<_>) =
        ranked.iter().copied().sorted_by(|a, b| a.1.total_cmp(&b.1)).unzip();
    let cliques = cliques(&ranks, critical);
    let margin = canvas::widest(names.iter().copied()) + 70.0;
    let worst = names.len().max(2) as f64;
    let x = |rank: f64| margin + (WIDE - 2.0 * margin) * (rank - 1.0) / (worst - 1.0);
    let (axis, half) = (66.0, names.len().div_ceil(2));
    let labels = axis + 26.0 + 9.0 * cliques.len() as f64;
    let mut canvas = Canvas::new(WIDE, labels + 22.0 * half as f64);

    canvas.text((x(1.0), 10.0), Anchor::Start, &format!("Critical difference: {critical:.2}"));
    canvas.line([(x(1.0), 24.0), (x((1.0 + critical).min(worst)), 24.0)], Stroke::solid(PALETTE[0], 3.5));
    canvas.line([(x(1.0), axis), (x(worst), axis)], Stroke::solid(INK, 1.2));
    for rank in 1..=names.len() {
        canvas.line([(x(rank as f64), axis - 6.0), (x(rank as f64), axis)], Stroke::solid(INK, 1.2));
        canvas.text((x(rank as f64), axis - 16.0), Anchor::Middle, &rank.to_string());
    }
    for (index, (name, &rank)) in names.iter().zip(&ranks).enumerate() {
        let (row, end, gap, anchor) = match index < half {
            true => (index, margin - 14.0, -5.0, Anchor::End),
            false => (names.len() - 1 - index, WIDE - margin + 14.0, 5.0, Anchor::Start),
        };
        let y = labels + 22.0 * row as f64;
        canvas.line([(x(rank), axis), (x(rank), y), (end, y)], Stroke::solid(MUTED, 1.0));
        canvas.text((end + gap, y), anchor, &format!("{name} ({rank:.2})"));
    }
    for (row, &(first, last)) in cliques.iter().enumerate() {
        let y = axis + 14.0 + 9.0 * row as f64;
        canvas.line([(x(ranks[first]) - 4.0, y), (x(ranks[last]) + 4.0, y)], Stroke::solid(PALETTE[0], 3.5));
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
