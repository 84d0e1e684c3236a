//! The pictures of the page, each with the command that draws it.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, PreEscaped, html};

use super::commands::Arguments;
use crate::drivers::{Start, Survey, first_moves_briefly};
use crate::error::{ErrorKind, Result};
use crate::export::plot::{ImageFormat, PlotKind, Subject};
use crate::export::table::Export;
use crate::settings::Settings;

/// A picture that takes more bytes as SVG goes as PNG, if that is smaller.
const LARGEST_SVG: usize = 120_000;

/// A longer default table gets one picture, because each takes a pass through it.
const MOST_POSITIONS: u64 = 1 << 21;

/// The one that shows the structure best comes first.
pub(super) fn all(survey: &Survey, settings: &Settings) -> Result<Vec<Markup>> {
    let (game, arguments) = (&survey.example.game, Arguments::of_example(survey));
    if let Some(start) = &survey.start {
        let is_solved = matches!(start, Start::Solved(_));
        let found = is_solved.then(|| first_moves_briefly(game, settings)).transpose()?.flatten();
        let drawn = found.map(|(game, moves)| {
            let line =
                arguments.with_outcomes(game.only_outcomes).line("plot", &["-o first-moves.svg"]);
            figure(&line, |format, out| moves.plot(format, out))
        });
        return drawn.into_iter().collect();
    }
    let Some(table) = &survey.table else {
        return Ok(Vec::new());
    };
    let export = Export::new(table).with_game(game).with_pattern(&survey.pattern);
    export.as_plotted(settings, |plotted| {
        let (subject, mut figures) = (Subject::new(plotted, settings)?, Vec::new());
        let mut kinds = subject.suitable_kinds().to_vec();
        let best = best_kind(survey, &subject);
        kinds.sort_by_key(|&kind| kind != best);
        if survey.given.end().is_none() && table.positions() > MOST_POSITIONS {
            kinds.truncate(1);
        }
        for kind in kinds {
            let name = format!("{kind:?}").to_lowercase();
            let rest = [&survey.bounds.flags().join(" "), &*format!("--kind {name} -o {name}.svg")];
            match figure(&arguments.line("plot", &rest), |format, out| {
                subject.write(kind.into(), format, out)
            }) {
                // A table may be too short for some kind.
                Err(error) if error.kind() == ErrorKind::Input => {}
                figure => figures.push(figure?),
            }
        }
        Ok(figures)
    })
}

/// The wrapped period, or else the P-positions unless the nimbers have a law. Where that kind does not suit
/// the table, the default plot stays first.
fn best_kind(survey: &Survey, subject: &Subject) -> PlotKind {
    if subject.is_sequence() {
        let repeats = subject.period.is_some_and(|it| it.saltus == 0 && it.period > 1);
        return if repeats { PlotKind::Wrap } else { PlotKind::Values };
    }
    let law = survey.guesses.as_ref().and_then(|it| it.law.as_ref());
    let has_seams =
        survey.pattern.cones.iter().any(|it| !it.has_nimbers() && it.regions().len() > 1);
    let shows_nimbers = law.is_some_and(|law| law.has_nimbers()) && !has_seams;
    if shows_nimbers || survey.example.game.has_heaps() {
        PlotKind::Heatmap
    } else {
        PlotKind::Outcomes
    }
}

fn figure(command: &str, draw: impl Fn(ImageFormat, &mut Vec<u8>) -> Result<()>) -> Result<Markup> {
    let (mut svg, mut png) = (Vec::new(), Vec::new());
    draw(ImageFormat::Svg, &mut svg)?;
    if svg.len() > LARGEST_SVG {
        draw(ImageFormat::Png, &mut png)?;
    }
    let png = Some(BASE64_STANDARD.encode(png)).filter(|png| (1..svg.len()).contains(&png.len()));
    Ok(html! {
        figure {
            @match png {
                Some(png) => { img src={ "data:image/png;base64," (png) } alt={ "The picture from " (command) }; }
                None => (PreEscaped(String::from_utf8_lossy(&svg))),
            }
            figcaption { code { (command) } }
        }
    })
}
