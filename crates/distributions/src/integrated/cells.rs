//! A table cut into narrow cells.

use crate::tabulated::Tabulated;

/// One of a table's [nodes](Tabulated::nodes), with the stretch that it stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cell {
    /// Its probability.
    pub weight: f64,
    /// Its node.
    pub value: f64,
    /// Normal curves of this sd about the nodes merge into a smooth one.
    pub blur: f64,
}

impl Tabulated {
    /// The [nodes](Self::nodes) at this `fineness`, each with the blur that hides the gaps between them.
    ///
    /// A sum over nodes is lumpy if each gives a distribution that is narrower than those gaps. The blur is
    /// about 0.4 sd over the fineness, and it widens the sum by as much in quadrature.
    pub fn cells(&self, fineness: f64) -> Vec<Cell> {
        let nodes = self.nodes(1e-8, fineness);
        let cell = |(index, &(weight, value)): (usize, &(f64, f64))| {
            let (before, after) = (index.saturating_sub(1), (index + 1).min(nodes.len() - 1));
            let gap = (nodes[after].1 - nodes[before].1) / (after - before).max(1) as f64;
            Cell {
                weight,
                value,
                blur: 0.7 * gap,
            }
        };
        nodes.iter().enumerate().map(cell).collect()
    }
}
