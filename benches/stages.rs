//! Bytes a second for the prefilter, the record parsers and a whole scan: `cargo bench --bench stages`.

mod support;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dejabug::{
    Catalogue, Scanner,
    internals::{Prefilter, Record, unquote},
};

const SIZE: usize = 16 << 20;

fn stages(criterion: &mut Criterion) {
    let catalogue = Catalogue::builtin();
    let (usual, all_errors) = (support::log(SIZE, 30), support::log(SIZE, 1));
    let mut group = criterion.benchmark_group("stages");
    group.throughput(Throughput::Bytes(SIZE as u64)).sample_size(20);

    let prefilter = Prefilter::new(&catalogue);
    group.bench_function("prefilter", |bench| {
        bench.iter(|| prefilter.find(usual.as_bytes(), |rule, _| _ = black_box(rule)))
    });
    group.bench_function("records", |bench| {
        bench.iter(|| usual.lines().for_each(|line| _ = black_box(Record::parse(line.as_bytes()))))
    });
    group.bench_function("unquote", |bench| {
        bench.iter(|| all_errors.lines().for_each(|line| _ = black_box(unquote(line.as_bytes()))))
    });
    let scanner = Scanner::new(&catalogue).threads(1);
    group.bench_function("scan", |bench| bench.iter(|| scanner.scan_reader("log", usual.as_bytes())));
    group.bench_function("scan, every line an error", |bench| {
        bench.iter(|| scanner.scan_reader("log", all_errors.as_bytes()))
    });
    group.finish();
}

criterion_group!(benches, stages);
criterion_main!(benches);
