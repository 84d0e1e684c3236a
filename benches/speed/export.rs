//! Values written per second, to memory.

use criterion::{Criterion, Throughput};
use nimbers::{Export, Format, ImageFormat, PlotKind, Result, Settings};

use crate::{game, table};

const VALUES: u64 = 1_000_000;

pub fn formats(criterion: &mut Criterion) {
    use Format::{Bfile, Csv, Json, Latex, Npy, Text};
    measure(
        criterion,
        "export",
        &[Text, Csv, Json, Bfile, Latex, Npy],
        |export, format, out, settings| export.write(format, out, settings),
    );
}

pub fn plots(criterion: &mut Criterion) {
    let formats = [ImageFormat::Png, ImageFormat::Svg];
    measure(criterion, "plot", &formats, |export, format, out, settings| {
        export.plot(PlotKind::Values, format, out, settings)
    });
}

fn measure<F: Copy + std::fmt::Debug>(
    criterion: &mut Criterion,
    name: &str,
    formats: &[F],
    write: impl Fn(&Export, F, &mut Vec<u8>, &Settings) -> Result<()>,
) {
    let (mut group, settings) = (criterion.benchmark_group(name), Settings::default());
    let table = table(&game("kayles"), VALUES - 1, &settings);
    let mut out = Vec::new();
    group.throughput(Throughput::Elements(VALUES));
    for &format in formats {
        group.bench_function(format!("{format:?}"), |bencher| {
            bencher.iter(|| {
                out.clear();
                write(&Export::new(&table), format, &mut out, &settings).unwrap();
            });
        });
    }
}
