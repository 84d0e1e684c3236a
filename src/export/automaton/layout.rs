//! Where the states and labels of a picture go, by Sugiyama's method.
//!
//! States stand in columns by their distance from the start. Each transition passes through a
//! waypoint in every column that it crosses, and one of those carries its label, so no label or
//! line runs over a state. The columns are sorted to avoid crossings and then spread to keep lines level.
//!
//! layout-rs ranks states by the longest path instead. With a hundred arrows its picture is several
//! times as large, and its lines run through states.

/// The room between two things in a column, and between two columns.
const ROW_GAP: f64 = 12.0;
const COLUMN_GAP: f64 = 36.0;

/// Passes over the columns. The picture stops changing well before that.
const SWEEPS: usize = 24;

/// The room that a thing takes around its point.
#[derive(Clone, Copy, Default)]
pub(super) struct Room {
    pub(super) width: f64,
    pub(super) above: f64,
    pub(super) below: f64,
}

/// A state, or a point through which a transition passes.
pub(super) struct Node {
    pub(super) room: Room,
    column: usize,
    neighbours: Vec<usize>,
    pub(super) x: f64,
    pub(super) y: f64,
}

#[derive(Default)]
pub(super) struct Layout {
    pub(super) nodes: Vec<Node>,
    /// The nodes of each column, from the top.
    columns: Vec<Vec<usize>>,
    /// The width of each column.
    widths: Vec<f64>,
}

impl Layout {
    /// Adds a state that lies `depth` transitions from a start.
    pub(super) fn add_state(&mut self, depth: usize, room: Room) {
        self.add(2 * depth, room);
    }

    fn add(&mut self, column: usize, room: Room) -> usize {
        self.columns.resize(self.columns.len().max(column + 1), Vec::new());
        self.columns[column].push(self.nodes.len());
        self.nodes.push(Node { room, column, neighbours: Vec::new(), x: 0.0, y: 0.0 });
        self.nodes.len() - 1
    }

    /// Adds a transition between two states, and gives its waypoints. The first has the `label`.
    pub(super) fn add_transition(&mut self, from: usize, to: usize, label: Room) -> Vec<usize> {
        let (start, end) = (self.nodes[from].column, self.nodes[to].column);
        // A transition within a column turns round in the column to its right.
        let columns: Vec<_> =
            if end >= start { vec![start + 1] } else { (end + 1..start).rev().collect() };
        let rooms = [label].into_iter().chain(std::iter::repeat(Room::default()));
        let waypoints: Vec<_> =
            columns.into_iter().zip(rooms).map(|(column, room)| self.add(column, room)).collect();
        for pair in [&[from], &waypoints[..], &[to]].concat().windows(2) {
            self.nodes[pair[0]].neighbours.push(pair[1]);
            self.nodes[pair[1]].neighbours.push(pair[0]);
        }
        waypoints
    }

    /// Half the width of the column of `node`.
    pub(super) fn reach(&self, node: usize) -> f64 {
        self.widths[self.nodes[node].column] / 2.0
    }

    /// Places the nodes from the origin on, and gives the width and height that they take.
    pub(super) fn arrange(&mut self) -> (f64, f64) {
        self.untangle();
        for sweep in 0..=2 * SWEEPS {
            for column in self.sweep_order(sweep) {
                self.level(column);
            }
        }
        let top = self.nodes.iter().map(|node| node.y - node.room.above).fold(f64::MAX, f64::min);
        let mut left = 0.0;
        for column in &self.columns {
            let width = column.iter().map(|&node| self.nodes[node].room.width).fold(0.0, f64::max);
            for &node in column {
                self.nodes[node].x = left + width / 2.0;
                self.nodes[node].y -= top;
            }
            self.widths.push(width);
            // A tall column makes steep lines, which need more room to be told apart.
            left += width + COLUMN_GAP + column.len() as f64;
        }
        let extent = |edge: fn(&Node) -> f64| self.nodes.iter().map(edge).fold(0.0, f64::max);
        (extent(|node| node.x + node.room.width / 2.0), extent(|node| node.y + node.room.below))
    }

    fn sweep_order(&self, sweep: usize) -> Vec<usize> {
        let columns = 0..self.columns.len();
        if sweep.is_multiple_of(2) { columns.collect() } else { columns.rev().collect() }
    }

    /// The mean height of the neighbours of `node` in the columns that `counts` accepts.
    fn pull(&self, node: usize, counts: impl Fn(usize) -> bool) -> f64 {
        let neighbours = self.nodes[node].neighbours.iter().map(|&other| &self.nodes[other]);
        let heights: Vec<_> = neighbours.filter(|it| counts(it.column)).map(|it| it.y).collect();
        match heights.len() {
            0 => self.nodes[node].y,
            count => heights.iter().sum::<f64>() / count as f64,
        }
    }

    /// Sorts each column by where its neighbours are, and keeps the order with the fewest crossings.
    fn untangle(&mut self) {
        (0..self.columns.len()).for_each(|column| self.rank(column));
        let mut best = (self.crossings(), self.columns.clone());
        for sweep in 0..SWEEPS {
            for column in self.sweep_order(sweep) {
                // Every third sweep looks both ways, which frees a node that one side holds in place.
                let is_settled =
                    |other: usize| sweep % 3 == 2 || (other < column) == (sweep % 2 == 0);
                let mut pulled: Vec<_> = self.columns[column]
                    .iter()
                    .map(|&node| (self.pull(node, is_settled), node))
                    .collect();
                pulled.sort_by(|one, other| one.0.total_cmp(&other.0));
                self.columns[column] = pulled.into_iter().map(|it| it.1).collect();
                self.rank(column);
            }
            best = best.min((self.crossings(), self.columns.clone()));
        }
        self.columns = best.1;
        (0..self.columns.len()).for_each(|column| self.rank(column));
    }

    /// Gives each node of `column` its place in the order as its height.
    fn rank(&mut self, column: usize) {
        let middle = self.columns[column].len() as f64 / 2.0;
        for (place, &node) in self.columns[column].iter().enumerate() {
            self.nodes[node].y = place as f64 - middle;
        }
    }

    fn crossings(&self) -> usize {
        let after = |column: &Vec<usize>| {
            let lines = column.iter().map(|&node| &self.nodes[node]).flat_map(|left| {
                let others = left.neighbours.iter().map(|&other| &self.nodes[other]);
                others.filter(|right| right.column > left.column).map(|right| (left.y, right.y))
            });
            let lines: Vec<_> = lines.collect();
            let crossed =
                |one: &(f64, f64)| lines.iter().filter(|it| it.0 < one.0 && it.1 > one.1).count();
            lines.iter().map(crossed).sum::<usize>()
        };
        self.columns.iter().map(after).sum()
    }

    /// Moves the nodes of `column` as near to their neighbours as their order and room allow. Nodes
    /// that would overlap move as one stack.
    fn level(&mut self, column: usize) {
        // Each node's offset in a tight column; and for each stack its size and its wanted shifts.
        let (mut offsets, mut stacks) = (Vec::new(), Vec::<(usize, f64)>::new());
        let mut bottom = 0.0;
        for &node in &self.columns[column] {
            let room = self.nodes[node].room;
            offsets.push(bottom + room.above);
            let mut stack = (1, self.pull(node, |_| true) - bottom - room.above);
            bottom += room.above + room.below + ROW_GAP;
            while let Some(above) =
                stacks.pop_if(|it| it.1 / it.0 as f64 > stack.1 / stack.0 as f64)
            {
                stack = (stack.0 + above.0, stack.1 + above.1);
            }
            stacks.push(stack);
        }
        let shifts =
            stacks.iter().flat_map(|&(size, sum)| std::iter::repeat_n(sum / size as f64, size));
        for ((&node, offset), shift) in self.columns[column].iter().zip(offsets).zip(shifts) {
            self.nodes[node].y = offset + shift;
        }
    }
}
