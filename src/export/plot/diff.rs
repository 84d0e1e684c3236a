//! Where G(n + width) − G(n) departs from the saltus.

use super::density::Density;
use super::drawing::{Drawing, Mark};
use super::frame::{Frame, Key, Side};
use super::palette;
use super::subject::Subject;
use super::values::mark_preperiod;
use crate::error::{Error, Result};
use crate::export::rows::for_each_block;
use crate::prose::grouped;

/// Up to this many departures get a dot each, however long the table.
const MOST_DOTS: u64 = 3000;

pub(super) fn draw(subject: &Subject, width: u64) -> Result<Drawing> {
    let (len, first) = (subject.table.positions(), subject.indices().start);
    if width >= len {
        return Err(Error::input(format_args!(
            "no two of the {len} values lie {width} apart; raise --to or lower --width"
        )));
    }
    let saltus = saltus(subject, width)?;
    let (mut least, mut largest, mut count, mut last) = (saltus - 1, saltus + 1, 0, first);
    for_each_difference(subject, width, |n, difference| {
        if difference != saltus {
            (least, largest) = (least.min(difference), largest.max(difference));
            (count, last) = (count + 1, n);
        }
    })?;
    let n = subject.index_name();
    let mut frame = Frame::chart(
        subject.heading(
            subject.title.between("Where the ", " fail to repeat"),
            Some(format!("Differences at lag {}", grouped(width))),
        ),
        Side::new(subject.index_label(), first..first + i128::from(len - width)),
        Side::new(format!("G({n} + {}) − G({n})", grouped(width)), least..largest + 1),
    );
    let y = frame.y.centre(saltus);
    frame.add(Mark::fill(frame.area.x.clone(), y - 1..y + 2, palette::ZERO));
    let agree = format!("{} of {}", grouped(len - width - count), grouped(len - width));
    frame.explain(
        Key::Level(palette::ZERO),
        format!("saltus {}, in {agree} pairs", grouped(saltus)),
    );
    if let Some(period) = subject.period {
        mark_preperiod(&mut frame, period.preperiod);
    }
    let departures = match count {
        0 => "no departure".to_owned(),
        _ => format!("departures: {}, the last at {n} = {}", grouped(count), grouped(last)),
    };
    frame.explain(Key::Dot(palette::VALUE), departures);
    let mut density = Density::new(&frame, least);
    let radius = if count <= MOST_DOTS / 10 { 4 } else { 2 };
    for_each_difference(subject, width, |n, difference| match difference {
        _ if difference == saltus => {}
        _ if count > MOST_DOTS => density.add(n, difference),
        _ => {
            let centre = (frame.x.centre(n), frame.y.centre(difference));
            frame.add(Mark::Dot { centre, radius, colour: palette::VALUE });
        }
    })?;
    density.draw(&mut frame, "departures");
    Ok(frame.finish())
}

/// What the period adds in `width` steps; or else the difference that most pairs have, or 0.
pub(super) fn saltus(subject: &Subject, width: u64) -> Result<i128> {
    if let Some(period) = subject.period.filter(|it| width.is_multiple_of(it.period)) {
        return Ok(i128::from(width / period.period) * i128::from(period.saltus));
    }
    // The majority vote of Boyer and Moore.
    let (mut candidate, mut lead) = (0, 0u64);
    for_each_difference(subject, width, |_, difference| {
        candidate = if lead == 0 { difference } else { candidate };
        lead = if difference == candidate { lead + 1 } else { lead - 1 };
    })?;
    let mut margin = 0i64;
    if candidate != 0 {
        for_each_difference(subject, width, |_, it| {
            margin += if it == candidate { 1 } else { -1 }
        })?;
    }
    Ok(if margin > 0 { candidate } else { 0 })
}

/// Visits n with G(n + width) − G(n).
fn for_each_difference(
    subject: &Subject,
    width: u64,
    mut visit: impl FnMut(i128, i128),
) -> Result<()> {
    let (table, first) = (subject.table, subject.indices().start);
    let (pairs, mut later) = (table.positions().saturating_sub(width), Vec::<u64>::new());
    for_each_block::<u64>(table, subject.settings, |start, values| {
        if start < pairs {
            later.resize(values.len().min((pairs - start) as usize), 0);
            table.values.unpack(start + width, &mut later);
            for (n, (&early, &late)) in (first + i128::from(start)..).zip(values.iter().zip(&later))
            {
                visit(n, i128::from(late) - i128::from(early));
            }
        }
        Ok(())
    })
}
