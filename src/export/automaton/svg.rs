//! An automaton as a picture. layout-rs places the states and routes the arrows.

use itertools::Itertools;
use layout::core::base::Orientation;
use layout::core::color::Color;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::{Point, Position};
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, LineEndKind, ShapeKind};
use layout::topo::layout::VisualGraph;
use maud::{Markup, PreEscaped, html};

use super::letters::label;
use crate::export::caption::one_line;
use crate::laws::automata::{Automaton, Meaning};

const DIAMETER: f64 = 40.0;
const MARGIN: f64 = 20.0;
const LEAST_WIDTH: f64 = 520.0;

/// The room between two states of a column, which a loop needs, and between two labels.
const STATE_GAP: f64 = 60.0;
const LABEL_GAP: f64 = 12.0;

/// The size of a character of a label, and of a caption, in pixels.
const LABEL: Point = Point { x: 7.3, y: 14.0 };
const CAPTION: Point = Point { x: 7.2, y: 18.0 };

/// The characters in a line of a table, and the size of one.
const TABLE_COLUMNS: usize = 120;
const TABLE: Point = Point { x: 7.3, y: 18.0 };

const INK: &str = "#222222";
const FAINT_INK: &str = "#666666";
const STRIPE: &str = "#f1f1f1";

/// Transitions that lead no further from the start have a colour of their own, so that lines are
/// easier to follow.
const BACKWARD: &str = "#0072b2";

/// The grounds of a state with the value 0, with another value and with none.
const GROUNDS: [&str; 3] = ["#fbd9bf", "#cfe6f5", "#ffffff"];

pub(in crate::export) fn diagram(automaton: &Automaton, title: &str) -> Markup {
    let mut elements = String::new();
    let (_, size) = lay_out(automaton, &mut elements);
    let mut legend = automaton.diagram_legend();
    if elements.contains(BACKWARD) {
        legend += " Blue arrows lead no further from the start.";
    }
    if automaton.meaning == Meaning::Nimber {
        legend += " States with the nimber 0 are orange.";
    }
    captioned(title, &legend, size, html! { g text-anchor="middle" { (PreEscaped(elements)) } })
}

/// A row for each state, on a ground that alternates.
pub(super) fn table(automaton: &Automaton, title: &str) -> Markup {
    let rows = automaton.rows();
    let indent = rows.iter().map(|[head, _]| head.chars().count() + 2).max().unwrap_or(0);
    let (mut elements, mut size) = (String::new(), Point::zero());
    for (index, [head, arrows]) in rows.iter().enumerate() {
        let lines = textwrap::wrap(arrows, TABLE_COLUMNS);
        let (top, height) = (size.y, lines.len() as f64 * TABLE.y);
        let baseline = |line: usize| top + (line as f64 + 0.7) * TABLE.y;
        elements += &html! {
            @if index % 2 == 0 { rect y=(top) width="100%" height=(height) fill=(STRIPE) {} }
            text x=(MARGIN) y=(baseline(0)) { (one_line(head)) }
            @for (line, words) in lines.iter().enumerate() {
                text x=((MARGIN + indent as f64 * TABLE.x).round()) y=(baseline(line)) { (words) }
            }
        }
        .0;
        let longest = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
        size = Point::new(size.x.max(MARGIN + (indent + longest) as f64 * TABLE.x), top + height);
    }
    let elements = html! { g font-family="DejaVu Sans Mono, monospace" { (PreEscaped(elements)) } };
    captioned(title, &automaton.legend(), size, elements)
}

/// The document with `elements`, which take this `size`, under a title and a legend.
fn captioned(title: &str, legend: &str, size: Point, elements: Markup) -> Markup {
    let width = (size.x + MARGIN).max(LEAST_WIDTH).ceil();
    let columns = ((width - 2.0 * MARGIN) / CAPTION.x) as usize;
    let (title, legend) = (one_line(title), one_line(legend));
    let title = textwrap::wrap(&title, columns * 3 / 4).into_iter().map(|line| (line, 16, INK));
    let legend = textwrap::wrap(&legend, columns).into_iter().map(|line| (line, 13, FAINT_INK));
    let caption: Vec<_> = title.chain(legend).collect();
    let top = MARGIN + (caption.len() + 1) as f64 * CAPTION.y;
    let height = (top + size.y + MARGIN).ceil();
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) }
            font-family="DejaVu Sans, sans-serif" font-size="12" {
            marker #arrowhead markerWidth="10" markerHeight="7" refX="10" refY="3.5"
                orient="auto-start-reverse" { path d="M0 0L10 3.5L0 7z" fill=(INK) {} }
            rect width=(width) height=(height) fill="white" {}
            @for (row, (line, size, ink)) in (0..).zip(caption) {
                @let y = MARGIN + 11.0 + f64::from(row) * CAPTION.y;
                text x=(MARGIN) y=(y) font-size=(size) fill=(ink) { (line) }
            }
            g transform={ "translate(0 " (top) ")" } { (elements) }
        }
    }
}

/// Places the states in columns by their distance from the start, and writes the `elements`.
/// The point is the size that they take.
///
/// layout-rs ranks nodes by the longest path to them, which for a hundred arrows gives a picture
/// ten times as large. So each label is a node of its own, and the two halves of its arrow are
/// both given from left to right, whichever way they point.
pub(super) fn lay_out(automaton: &Automaton, elements: &mut String) -> (VisualGraph, Point) {
    let (mut graph, depths) = (VisualGraph::new(Orientation::LeftToRight), depths(automaton));
    let add_state = |index| (2 * depths[index] + 1, graph.add_node(state(automaton, index)));
    // The two ends of an edge are each a column and a node.
    let states: Vec<_> = (0..automaton.states()).map(add_state).collect();
    let mut edges = Vec::new();
    for (kind, start) in &automaton.starts {
        let name = (0, graph.add_node(text_node(one_line(kind), INK)));
        edges.push((name, states[*start], arrow("", INK)));
    }
    for (state, &from) in automaton.states.iter().zip(&states) {
        for (to, letters) in &state.next {
            let (to, text) = (states[*to], label(automaton.reading, letters));
            if from == to {
                edges.push((from, to, arrow(&text, INK)));
                continue;
            }
            let ink = if to.0 > from.0 { INK } else { BACKWARD };
            let middle = (from.0.min(to.0) + 1, graph.add_node(text_node(text, ink)));
            edges.push((from, middle, Arrow { end: LineEndKind::None, ..arrow("", ink) }));
            edges.push((middle, to, arrow("", ink)));
        }
    }
    // Its checks for cycles take exponential time, unless the edges come from left to right.
    graph.dag.set_validate(false);
    edges.sort_by_key(|(from, to, _)| from.0.min(to.0));
    for (from, to, arrow) in edges {
        match from.0 <= to.0 {
            true => graph.add_edge(arrow, from.1, to.1),
            false => graph.add_edge(arrow.reverse(), to.1, from.1),
        }
    }
    graph.do_it(false, false, false, &mut Canvas(elements));
    let corners = graph.iter_nodes().map(|node| graph.pos(node).bbox(true).1);
    let size = corners.fold(Point::zero(), |a, b| Point::new(a.x.max(b.x), a.y.max(b.y)));
    (graph, size)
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

fn state(automaton: &Automaton, index: usize) -> Element {
    let output = automaton.states[index].output;
    let shape = match (automaton.meaning, output) {
        (_, None) => ShapeKind::Circle(format!("q{index}")),
        (Meaning::Nimber, Some(nimber)) => ShapeKind::Circle(format!("q{index}\ng={nimber}")),
        (_, Some(_)) => ShapeKind::DoubleCircle(format!("q{index}")),
    };
    let ground = GROUNDS[output.map_or(2, |value| usize::from(value != 0))];
    let look = StyleAttr { fill_color: Some(Color::fast(ground)), ..look(INK) };
    // Many arrows make tall columns and steep lines, which need more room to miss the states.
    let gap = Point::new(40.0 + 3.0 * automaton.arrows() as f64, STATE_GAP);
    node(shape, look, Point::splat(DIAMETER), gap)
}

fn text_node(text: String, ink: &str) -> Element {
    let longest = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    let size =
        Point::new(longest as f64 * LABEL.x + 4.0, text.lines().count().max(1) as f64 * LABEL.y);
    node(ShapeKind::Box(text), look(ink), size, Point::splat(LABEL_GAP))
}

fn node(shape: ShapeKind, look: StyleAttr, size: Point, gap: Point) -> Element {
    let pos = Position::new(Point::zero(), size, Point::zero(), gap);
    Element { shape, pos, look, orientation: Orientation::TopToBottom, properties: None }
}

fn arrow(text: &str, ink: &str) -> Arrow {
    Arrow { look: look(ink), ..Arrow::simple(text) }
}

fn look(ink: &str) -> StyleAttr {
    StyleAttr::new(Color::fast(ink), 1, None, 0, 12)
}

/// The elements of the picture. The writer of layout-rs makes a whole document, with no room for a
/// caption and with styles that would leak into a web page.
struct Canvas<'a>(&'a mut String);

impl Canvas<'_> {
    fn add(&mut self, element: Markup) {
        *self.0 += &(element.0 + "\n");
    }
}

impl RenderBackend for Canvas<'_> {
    fn draw_circle(
        &mut self,
        Point { x, y }: Point,
        size: Point,
        look: &StyleAttr,
        _: Option<String>,
    ) {
        let ground = look.fill_color.map_or("none".into(), css);
        self.add(html! {
            circle cx=(x.round()) cy=(y.round()) r=(size.x / 2.0) fill=(ground) stroke=(INK) {}
        });
    }

    fn draw_text(&mut self, Point { x, y }: Point, text: &str, look: &StyleAttr) {
        let (top, ink) = (y - text.lines().count() as f64 * LABEL.y / 2.0, css(look.line_color));
        for (row, line) in text.lines().enumerate() {
            let y = top + (row as f64 + 0.8) * LABEL.y;
            self.add(html! { text x=(x.round()) y=(y.round()) fill=(ink) { (line) } });
        }
    }

    /// `path` has the start and its handle, and then each further point after its handle.
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        heads: (bool, bool),
        look: &StyleAttr,
        _: Option<String>,
        _: &str,
    ) {
        let point = |Point { x, y }| format!("{x:.1} {y:.1}");
        let rest = path[1..].iter().map(|it| format!("{} {}", point(it.0), point(it.1))).join("S");
        let curve = format!("M{}C{} {rest}", point(path[0].0), point(path[0].1));
        let [start, end] = [heads.0, heads.1].map(|is_head| is_head.then_some("url(#arrowhead)"));
        let ink = css(look.line_color);
        self.add(html! {
            path d=(curve) fill="none" stroke=(ink) marker-start=[start] marker-end=[end] {}
        });
    }

    // A label has no frame, and nothing else is straight or clipped.
    fn draw_rect(
        &mut self,
        _: Point,
        _: Point,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
    }

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}

/// Without the opacity, which some programs cannot read.
fn css(colour: Color) -> String {
    colour.to_web_color()[.."#rrggbb".len()].to_owned()
}
