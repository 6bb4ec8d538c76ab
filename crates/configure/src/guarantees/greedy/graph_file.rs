//! Graphs with vertex weights, in the DIMACS and METIS formats.

use super::Graph;
use super::lines::{self, FieldLine};
use crate::error::TextFault;

const MOST_VERTICES: usize = 10_000_000;
/// Vertices take memory even if no line names them, so a header's word is taken for only so many.
const FREE_VERTICES: usize = 1_000_000;
const HEADER: &str = "expected 'p edge VERTICES EDGES' (DIMACS) or 'VERTICES EDGES 10' (METIS)";

pub fn parse(text: &str) -> Result<Graph, TextFault> {
    let mut lines =
        lines::of(text).filter(|line| line.fields.first().is_none_or(|f| !f.starts_with(['c', 'C'])));
    let header = lines.find(|line| !line.fields.is_empty());
    let header = header.ok_or_else(|| TextFault::new(None, format!("the file is empty; {HEADER}")))?;
    let (vertices, edges, format) = match header.fields[..] {
        ["p", "edge" | "edges" | "col", vertices, edges] => (vertices, edges, None),
        [vertices, edges] => (vertices, edges, Some("0")),
        [vertices, edges, format] | [vertices, edges, format, "1"] => (vertices, edges, Some(format)),
        _ => return Err(header.fault(HEADER)),
    };
    let count = |field| header.count(field).map_err(|_| header.fault(HEADER));
    let vertices = count(vertices)?;
    let announced = count(edges)?;
    if vertices > MOST_VERTICES {
        return Err(header.fault(format!("a graph may have at most {MOST_VERTICES} vertices")));
    }
    if vertices > FREE_VERTICES.max(text.len()) {
        return Err(header.fault(format!(
            "past {FREE_VERTICES} vertices, a file may not announce more than it has bytes"
        )));
    }
    let mut graph = GraphReading { weights: vec![1.0; vertices], edges: Vec::new() };
    match format {
        None => graph.dimacs(lines)?,
        Some(format) => graph.metis(&header, count(format)?, lines)?,
    }
    // METIS lists each edge twice. So do some DIMACS files, which may count it once or twice.
    let found = graph.edges.len();
    if announced.checked_mul(2) != Some(found) && (format.is_some() || found != announced) {
        let found = if format.is_some() { found as f64 / 2.0 } else { found as f64 };
        return Err(header.fault(format!("{announced} edges are announced, but the file has {found}")));
    }
    Graph::new(graph.weights, graph.edges).map_err(|error| header.fault(error))
}

struct GraphReading {
    weights: Vec<f64>,
    edges: Vec<(usize, usize)>,
}

impl GraphReading {
    fn vertex(&self, line: &FieldLine, field: &str) -> Result<usize, TextFault> {
        let vertex = line.count(field)?.checked_sub(1).filter(|&vertex| vertex < self.weights.len());
        vertex.ok_or_else(|| {
            line.fault(format!("no vertex {field}: they count from 1 to {}", self.weights.len()))
        })
    }

    fn dimacs<'a>(&mut self, lines: impl Iterator<Item = FieldLine<'a>>) -> Result<(), TextFault> {
        for line in lines {
            match line.fields[..] {
                [] => {}
                ["e", a, b] | ["e", a, b, _] => {
                    self.edges.push((self.vertex(&line, a)?, self.vertex(&line, b)?))
                }
                ["n" | "v", vertex, weight] => {
                    let vertex = self.vertex(&line, vertex)?;
                    self.weights[vertex] = line.amount(weight)?;
                }
                _ => return Err(line.fault("expected 'e VERTEX VERTEX' or 'n VERTEX WEIGHT'")),
            }
        }
        Ok(())
    }

    /// The digits of `format` say whether there are vertex weights (tens) and edge weights (ones).
    fn metis<'a>(
        &mut self,
        header: &FieldLine,
        format: usize,
        mut lines: impl Iterator<Item = FieldLine<'a>>,
    ) -> Result<(), TextFault> {
        if ![0, 1, 10, 11].contains(&format) {
            return Err(header.fault(format!("the METIS format {format} is not one of 0, 1, 10 and 11")));
        }
        let weighted = format >= 10;
        for vertex in 0..self.weights.len() {
            // Without weights, an empty line is a vertex without neighbours.
            let line = lines.find(|line| !weighted || !line.fields.is_empty());
            let line = line.ok_or_else(|| header.fault(format!("the file ends after {vertex} vertices")))?;
            if weighted {
                self.weights[vertex] = line.amount(line.fields[0])?;
            }
            for field in line.fields.iter().skip(weighted.into()).step_by(1 + format % 10) {
                self.edges.push((vertex, self.vertex(&line, field)?));
            }
        }
        let extra = lines.find(|line| !line.fields.is_empty());
        extra.map_or(Ok(()), |line| Err(line.fault("more vertices than are announced")))
    }
}
