//! A misère quotient as LaTeX to `\input`, which needs no package.

use std::io::Write;

use itertools::Itertools;

use super::caption::one_line;
use super::latex::write_cell;
use super::rows::Cell;
use crate::drivers::QuotientReport;
use crate::error::Result;

/// The widest row of the pretending function, and the usual one.
const WIDEST_ROW: usize = 14;
const USUAL_ROW: usize = 10;

/// A `tabular` cannot break across pages, so a new one begins after this many rows.
const ROWS_IN_A_TABLE: usize = 30;

impl QuotientReport {
    /// Writes the presentation, the P-portion, the pretending function and the growth as LaTeX.
    pub fn write_latex(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "% Misère quotient of {}, {}", one_line(&self.game), self.status_in_words())?;
        // Each item is a formula of its own, so that lines can break between them.
        let list = |items: &[String]| items.iter().map(|it| math(it)).join(", ");
        let (generators, relations) =
            (list(&self.presentation.generators), list(&self.presentation.relations));
        let name =
            if self.period.is_some() { String::new() } else { format!("_{{{}}}", self.heap) };
        writeln!(out, r"\begin{{flushleft}}")?;
        write!(out, r"$\mathcal{{Q}}{name} = \langle$\,{generators} $\mid$ {relations}")?;
        writeln!(out, "\\,$\\rangle$, of order {}.\n", self.order)?;
        writeln!(out, "$\\mathcal{{P}} = \\{{$\\,{}\\,$\\}}$.\n", list(&self.p_portion))?;
        if let Some((preperiod, period)) = self.preperiod.zip(self.period) {
            writeln!(out, "$\\Phi(n + {period}) = \\Phi(n)$ for all $n \\ge {preperiod}$.\n")?;
        }
        let period = self.period.map_or(usize::MAX, |period| period as usize);
        let width =
            if period <= WIDEST_ROW { period * (USUAL_ROW / period).max(1) } else { USUAL_ROW };
        for pretending in &self.pretending {
            let rows: Vec<_> =
                pretending.classes[..self.heaps_to_show() as usize].chunks(width).collect();
            for (table, rows) in rows.chunks(ROWS_IN_A_TABLE).enumerate() {
                write!(out, "\\medskip\\begin{{tabular}}{{r|*{{{width}}}{{c}}}}\n$\\Phi$ ")?;
                write_cell(out, &Cell::Text(pretending.kind.as_deref().unwrap_or("").into()))?;
                (0..width).try_for_each(|offset| write!(out, " & $+{offset}$"))?;
                writeln!(out, " \\\\\n\\hline")?;
                for (index, row) in (table * ROWS_IN_A_TABLE..).zip(rows) {
                    let cells = row.iter().map(|it| it.as_deref().map(math).unwrap_or_default());
                    writeln!(out, r"{} & {} \\", index * width, cells.format(" & "))?;
                }
                writeln!(out, "\\end{{tabular}}\n")?;
            }
        }
        for stages in self.growth.chunks(ROWS_IN_A_TABLE) {
            writeln!(out, r"\medskip\begin{{tabular}}{{r|rr}}")?;
            writeln!(out, "heap & $|\\mathcal{{Q}}|$ & $|\\mathcal{{P}}|$ \\\\\n\\hline")?;
            for (heap, order, p_size) in stages {
                writeln!(out, r"{heap} & {order} & {p_size} \\")?;
            }
            writeln!(out, "\\end{{tabular}}\n")?;
        }
        Ok(writeln!(out, r"\end{{flushleft}}")?)
    }
}

/// A word or a relation as a formula: `a1^12b` is `$a_{1}^{12}b$`.
fn math(text: &str) -> String {
    let (mut formula, mut before) = ("$".to_owned(), ' ');
    let signs: Vec<_> = text.chars().collect();
    for run in signs.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        let run_text: String = run.iter().collect();
        formula += &match before {
            '^' => format!("{{{run_text}}}"),
            'a'..='z' if run[0].is_ascii_digit() => format!("_{{{run_text}}}"),
            _ => run_text,
        };
        before = run[0];
    }
    formula + "$"
}
