//! Every operation on ranges covers what the operation on numbers gives.

use jz_ir::{Range, js_round, to_int32};

const EDGES: [f64; 18] = [
    0.0,
    0.25,
    0.5,
    1.0,
    1.5,
    2.0,
    7.0,
    31.0,
    32.0,
    255.0,
    2_147_483_647.0,
    2_147_483_648.0,
    4_294_967_295.0,
    9_007_199_254_740_992.0,
    5e-324,
    1e308,
    f64::INFINITY,
    f64::NAN,
];
const CASES: usize = 20_000;

/// A seeded xorshift generator.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % bound
    }

    fn number(&mut self) -> f64 {
        let magnitude = match self.below(4) {
            0 => self.below(300) as f64,
            1 => self.below(1 << 20) as f64 / 64.0,
            _ => EDGES[self.below(EDGES.len())],
        };
        if self.below(3) == 0 { -magnitude } else { magnitude }
    }

    /// A few numbers, passed through `map`, and the least range that holds them.
    fn sample(&mut self, map: fn(f64) -> f64) -> (Vec<f64>, Range) {
        let numbers: Vec<_> = (0..=self.below(3)).map(|_| map(self.number())).collect();
        let range = numbers.iter().fold(Range::empty(), |range, &number| range.join(Range::of(number)));
        (numbers, range)
    }
}

type Binary = (&'static str, fn(Range, Range) -> Range, fn(f64, f64) -> f64);

fn check(operations: &[Binary], map: fn(f64) -> f64) {
    let mut random = Random(0x2545_f491_4f6c_dd1d);
    for _ in 0..CASES {
        let ((lefts, a), (rights, b)) = (random.sample(map), random.sample(map));
        for (name, on_ranges, on_numbers) in operations {
            let range = on_ranges(a, b);
            for (&x, &y) in lefts.iter().flat_map(|x| rights.iter().map(move |y| (x, y))) {
                let result = on_numbers(x, y);
                assert!(
                    range.contains(result),
                    "{name}({x:?}, {y:?}) is {result:?}, but {a:?} and {b:?} give {range:?}"
                );
            }
        }
    }
}

fn minimum(x: f64, y: f64) -> f64 {
    if x.is_nan() || y.is_nan() { f64::NAN } else { std::cmp::min_by(x, y, f64::total_cmp) }
}

fn answer(known: Option<bool>) -> Range {
    known.map_or(Range::integers(0.0, 1.0), |holds| Range::of(holds.into()))
}

#[test]
fn arithmetic() {
    let operations: &[Binary] = &[
        ("plus", Range::plus, |x, y| x + y),
        ("minus", Range::minus, |x, y| x - y),
        ("times", Range::times, |x, y| x * y),
        ("divided_by", Range::divided_by, |x, y| x / y),
        ("remainder", Range::remainder, |x, y| x % y),
        ("minimum", Range::minimum, minimum),
        ("maximum", Range::maximum, |x, y| -minimum(-x, -y)),
        ("widen", Range::widen, |_, y| y),
        ("is_less", |a, b| answer(a.is_less(b, false)), |x, y| (x < y).into()),
        ("is_less or equal", |a, b| answer(a.is_less(b, true)), |x, y| (x <= y).into()),
        ("is_equal", |a, b| answer(a.is_equal(b)), |x, y| (x == y).into()),
        ("negated", |a, _| a.negated(), |x, _| -x),
        ("squared", |a, _| a.squared(), |x, _| x * x),
        ("abs", |a, _| a.abs(), |x, _| x.abs()),
        ("sqrt", |a, _| a.sqrt(), |x, _| x.sqrt()),
        ("floor", |a, _| a.floor(), |x, _| x.floor()),
        ("ceil", |a, _| a.ceil(), |x, _| x.ceil()),
        ("trunc", |a, _| a.trunc(), |x, _| x.trunc()),
        ("nearest", |a, _| a.nearest(), |x, _| x.round_ties_even()),
        ("round", |a, _| a.round(), |x, _| js_round(x)),
        ("fround", |a, _| a.fround(), |x, _| f64::from(x as f32)),
        ("to_int32", |a, _| a.to_int32(), |x, _| to_int32(x).into()),
        ("to_uint32", |a, _| a.to_uint32(), |x, _| (to_int32(x) as u32).into()),
    ];
    check(operations, |number| number);
}

#[test]
fn bits() {
    let operations: &[Binary] = &[
        ("bit_and", Range::bit_and, |x, y| (x as i32 & y as i32).into()),
        ("bit_or", Range::bit_or, |x, y| (x as i32 | y as i32).into()),
        ("bit_xor", Range::bit_xor, |x, y| (x as i32 ^ y as i32).into()),
        ("shift_left", Range::shift_left, |x, y| (x as i32).wrapping_shl(y as i32 as u32).into()),
        ("shift_right", Range::shift_right, |x, y| (x as i32).wrapping_shr(y as i32 as u32).into()),
        (
            "unsigned shift_right",
            |a, b| a.to_uint32().shift_right(b),
            |x, y| (x as i32 as u32).wrapping_shr(y as i32 as u32).into(),
        ),
    ];
    check(operations, |number| to_int32(number).into());
}
