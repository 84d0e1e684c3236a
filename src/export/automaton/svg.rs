//! An automaton as a picture.

use std::fmt::Write as _;
use std::io::{Result, Write};

use textwrap::{Options, WordSplitter};

use super::layout::{Layout, Room};
use super::letters::{lines, words};
use crate::export::markup::{escaped, one_line};
use crate::laws::automata::{Automaton, Meaning};

const RADIUS: f64 = 19.0;
const MARGIN: f64 = 20.0;

/// The size of a character of a label, and of a caption, in pixels.
const LABEL: (f64, f64) = (7.3, 14.0);
const CAPTION: (f64, f64) = (7.2, 18.0);

/// The characters in a line of a label, and the most lines. A tooltip has all of a longer label.
const LABEL_WIDTH: usize = 17;
const LABEL_LINES: usize = 5;

/// How far a loop rises above its state, and how long the arrow into a start is.
const LOOP_HEIGHT: f64 = 26.0;
const START_LENGTH: f64 = 26.0;

const LEAST_WIDTH: f64 = 520.0;

const INK: &str = "#222222";
const FAINT_INK: &str = "#666666";

/// Transitions that lead no further from the start have a colour of their own, so that lines are easier to follow.
const FORWARD: &str = "#444444";
const BACKWARD: &str = "#0072b2";

/// The grounds of a state with the value 0, with another value and with none.
const GROUNDS: [&str; 3] = ["#fbd9bf", "#cfe6f5", "#ffffff"];

type Point = (f64, f64);

/// The letters of one transition.
struct Label {
    lines: Vec<String>,
    whole: String,
}

impl Label {
    fn new(automaton: &Automaton, letters: &[usize]) -> Self {
        let words = words(automaton.reading, letters);
        let mut lines = lines(&words, LABEL_WIDTH);
        if lines.len() > LABEL_LINES {
            lines.truncate(LABEL_LINES - 1);
            lines.push(format!("… {} in all", letters.len()));
        }
        Self { lines, whole: words.join(", ") }
    }

    /// The label stands on its point.
    fn room(&self) -> Room {
        let longest = self.lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
        Room {
            width: longest as f64 * LABEL.0,
            above: self.lines.len() as f64 * LABEL.1,
            below: 0.0,
        }
    }

    fn write(&self, (x, y): Point, colour: &str, out: &mut dyn Write) -> Result<()> {
        write!(out, r#"<g fill="{colour}" font-family="monospace"><title>{}</title>"#, self.whole)?;
        for (row, line) in self.lines.iter().rev().enumerate() {
            write!(
                out,
                r#"<text x="{x:.1}" y="{:.1}">{line}</text>"#,
                y - 4.0 - row as f64 * LABEL.1
            )?;
        }
        writeln!(out, "</g>")
    }
}

pub(in crate::export) fn draw(
    automaton: &Automaton,
    title: &str,
    out: &mut dyn Write,
) -> Result<()> {
    let (depths, mut layout) = (depths(automaton), Layout::default());
    let own_loop = |state: usize| {
        let found = automaton.states[state].next.iter().find(|it| it.0 == state);
        found.map(|it| Label::new(automaton, &it.1))
    };
    for (state, &depth) in depths.iter().enumerate() {
        let label = own_loop(state).map(|label| label.room());
        let width = label.map_or(0.0, |it| it.width).max(2.0 * RADIUS);
        let above = RADIUS + label.map_or(0.0, |it| it.above + LOOP_HEIGHT);
        layout.add_state(depth, Room { width, above, below: RADIUS });
    }
    let mut transitions = Vec::new();
    for (from, state) in automaton.states.iter().enumerate() {
        for (to, letters) in state.next.iter().filter(|it| it.0 != from) {
            let label = Label::new(automaton, letters);
            transitions.push((from, layout.add_transition(from, *to, label.room()), *to, label));
        }
    }
    let (width, height) = layout.arrange();

    let kinds = automaton.starts.iter().map(|start| start.0.chars().count()).max().unwrap_or(0);
    let left = MARGIN + START_LENGTH + kinds as f64 * CAPTION.0;
    let width = (left + width + MARGIN).max(LEAST_WIDTH).ceil();
    let columns = ((width - 2.0 * MARGIN) / CAPTION.0) as usize;
    let (title, caption) = (wrapped(title, columns * 3 / 4), wrapped(&automaton.legend(), columns));
    let top = MARGIN + (title.len() + caption.len() + 1) as f64 * CAPTION.1;
    let height = (top + height + MARGIN).ceil();
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans, sans-serif" font-size="12">"#
    )?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
    for (row, line) in title.iter().chain(&caption).enumerate() {
        let (size, colour) = if row < title.len() { (16, INK) } else { (13, FAINT_INK) };
        let y = MARGIN + (row as f64 + 0.6) * CAPTION.1;
        writeln!(
            out,
            r#"<text x="{MARGIN}" y="{y:.1}" font-size="{size}" fill="{colour}">{line}</text>"#
        )?;
    }
    writeln!(out, r#"<g transform="translate({left:.1} {top:.1})" text-anchor="middle">"#)?;

    let point = |node: usize| (layout.nodes[node].x, layout.nodes[node].y);
    for (from, waypoints, to, label) in &transitions {
        let colour = if depths[*to] > depths[*from] { FORWARD } else { BACKWARD };
        let (mut x, y) = point(waypoints[0]);
        if depths[*to] == depths[*from] {
            let (room, left) = (label.room(), x - layout.reach(waypoints[0]));
            arc(point(*from), (left - 4.0, y - room.above / 2.0), point(*to), colour, out)?;
            x = left + room.width / 2.0;
        } else {
            transition(&layout, *from, waypoints, *to, colour, out)?;
        }
        label.write((x, y), colour, out)?;
    }
    for (kind, state) in &automaton.starts {
        let (x, y) = point(*state);
        let tail = x - RADIUS - START_LENGTH;
        arrow(
            &format!("M{tail:.1} {y:.1}H{:.1}", x - RADIUS),
            (tail, y),
            (x - RADIUS, y),
            FORWARD,
            out,
        )?;
        let (x, y, kind) = (tail - 3.0, y + 4.0, escaped(&one_line(kind)));
        writeln!(
            out,
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="end" fill="{INK}">{kind}</text>"#
        )?;
    }
    for state in 0..automaton.states.len() {
        if let Some(label) = own_loop(state) {
            own_transition(point(state), &label, out)?;
        }
        circle(automaton, state, point(state), out)?;
    }
    writeln!(out, "</g>\n</svg>")
}

/// How many transitions each state lies from a start. The states are numbered breadth first.
fn depths(automaton: &Automaton) -> Vec<usize> {
    let mut depths = vec![usize::MAX; automaton.states.len()];
    automaton.starts.iter().for_each(|start| depths[start.1] = 0);
    for (from, state) in automaton.states.iter().enumerate() {
        state.next.iter().for_each(|&(to, _)| depths[to] = depths[to].min(depths[from] + 1));
    }
    depths
}

fn circle(automaton: &Automaton, state: usize, (x, y): Point, out: &mut dyn Write) -> Result<()> {
    let output = automaton.states[state].output;
    let ground = GROUNDS[output.map_or(2, |value| usize::from(value != 0))];
    let mut ring = |radius: f64| {
        writeln!(
            out,
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{ground}" stroke="{INK}"/>"#
        )
    };
    ring(RADIUS)?;
    let texts = match (automaton.meaning, output) {
        (Meaning::Nimber, Some(nimber)) => {
            vec![(format!("q{state}"), -5.0, 9), (nimber.to_string(), 11.0, 16)]
        }
        (_, output) => {
            output.map_or(Ok(()), |_| ring(RADIUS - 3.5))?;
            vec![(format!("q{state}"), 4.0, 12)]
        }
    };
    texts.iter().try_for_each(|(text, drop, size)| {
        let y = y + drop;
        writeln!(
            out,
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" fill="{INK}">{text}</text>"#
        )
    })
}

/// The point on the rim of the state at `centre` that faces `towards`.
fn rim(centre: Point, towards: Point) -> Point {
    let (dx, dy) = (towards.0 - centre.0, towards.1 - centre.1);
    let scale = RADIUS / dx.hypot(dy);
    (centre.0 + dx * scale, centre.1 + dy * scale)
}

/// A line that is level across each column of its `waypoints`, and curves between the columns.
fn transition(
    layout: &Layout,
    from: usize,
    waypoints: &[usize],
    to: usize,
    colour: &str,
    out: &mut dyn Write,
) -> Result<()> {
    let point = |node: usize| (layout.nodes[node].x, layout.nodes[node].y);
    // Where the line crosses the edge of the column of `node`, on the side of `other`.
    let edge = |node: usize, other: usize| {
        let (x, y) = point(node);
        (x + layout.reach(node).copysign(point(other).0 - x), y)
    };
    // The rim of a state, and two handles that leave it towards a waypoint and arrive there level.
    let spoke = |state: usize, waypoint: usize| {
        let (centre, far) = (point(state), edge(waypoint, state));
        let middle = (edge(state, waypoint).0 + far.0) / 2.0;
        let rise = (far.1 - centre.1) / 3.0;
        let steepest = (middle - centre.0).abs() * 0.8;
        let handle = (middle, centre.1 + rise.clamp(-steepest, steepest));
        [rim(centre, handle), handle, (middle, far.1), far]
    };
    let [start, leaving @ ..] = spoke(from, waypoints[0]);
    let mut path = format!("M{:.1} {:.1}{}", start.0, start.1, curve(leaving));
    for pair in waypoints.windows(2) {
        let (near, far) = (edge(pair[0], pair[1]), edge(pair[1], pair[0]));
        let middle = (near.0 + far.0) / 2.0;
        let _ = write!(path, "H{:.1}{}", near.0, curve([(middle, near.1), (middle, far.1), far]));
    }
    let last = waypoints[waypoints.len() - 1];
    let [tip, handle, level, near] = spoke(to, last);
    let _ = write!(path, "H{:.1}{}", near.0, curve([level, handle, tip]));
    arrow(&path, handle, tip, colour, out)
}

/// A line between two states of one column, which turns at `apex` on their right.
fn arc(from: Point, apex: Point, to: Point, colour: &str, out: &mut dyn Write) -> Result<()> {
    let bend = ((to.1 - from.1) / 5.0).clamp(-RADIUS, RADIUS);
    let handle = |state: Point| ((state.0 + 2.0 * apex.0) / 3.0, (4.0 * state.1 + apex.1) / 5.0);
    let (start, tip) = (rim(from, handle(from)), rim(to, handle(to)));
    let out_there = curve([handle(from), (apex.0, apex.1 - bend), apex]);
    let back = curve([(apex.0, apex.1 + bend), handle(to), tip]);
    arrow(&format!("M{:.1} {:.1}{out_there}{back}", start.0, start.1), handle(to), tip, colour, out)
}

/// A piece of a path: two handles and its end.
fn curve([a, b, c]: [Point; 3]) -> String {
    format!("C{:.1} {:.1} {:.1} {:.1} {:.1} {:.1}", a.0, a.1, b.0, b.1, c.0, c.1)
}

fn own_transition((x, y): Point, label: &Label, out: &mut dyn Write) -> Result<()> {
    let top = y - RADIUS - LOOP_HEIGHT * 4.0 / 3.0;
    let handles = [(x - RADIUS, top), (x + RADIUS, top)];
    let [start, tip] = handles.map(|handle| rim((x, y), handle));
    let path = format!("M{:.1} {:.1}{}", start.0, start.1, curve([handles[0], handles[1], tip]));
    arrow(&path, handles[1], tip, FORWARD, out)?;
    label.write((x, y - RADIUS - LOOP_HEIGHT), FORWARD, out)
}

/// `path` with a head at `tip`, which points away from `behind`.
fn arrow(path: &str, behind: Point, tip: Point, colour: &str, out: &mut dyn Write) -> Result<()> {
    let angle = (tip.1 - behind.1).atan2(tip.0 - behind.0);
    let [a, b] = [-0.35, 0.35].map(|turn: f64| {
        format!(
            "{:.1} {:.1}",
            tip.0 - 10.0 * (angle + turn).cos(),
            tip.1 - 10.0 * (angle + turn).sin()
        )
    });
    write!(out, r#"<path d="{path}" fill="none" stroke="{colour}"/>"#)?;
    writeln!(out, r#"<path d="M{:.1} {:.1}L{a}L{b}z" fill="{colour}"/>"#, tip.0, tip.1)
}

/// `text` as markup, in lines of at most `columns` characters, but for longer words.
fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let options =
        Options::new(columns).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(&one_line(text), options).iter().map(|line| escaped(line)).collect()
}
