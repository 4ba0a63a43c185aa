//! The integer arithmetic against the host's floating point.

use greybox_console::Fixed;
use greybox_float::decimal::{self, Format, Style};
use greybox_float::*;
use proptest::prelude::*;

/// Floats of every exponent and both signs, then many of the sizes that games use.
fn samples() -> impl Iterator<Item = f32> + Clone {
    let special = [0.0, 1.0, 0.5, 2.0, f32::MAX, f32::MIN_POSITIVE, 1e-45, f32::INFINITY, f32::NAN];
    let everywhere = (0..u32::MAX).step_by(86_243).map(f32::from_bits);
    let usual = (0.01f32.to_bits()..400f32.to_bits()).step_by(2_531).map(f32::from_bits);
    special.into_iter().chain(usual).flat_map(|x| [x, -x]).chain(everywhere)
}

fn pairs() -> impl Iterator<Item = (f32, f32)> {
    let special = samples().take(18);
    let all = samples().collect::<Vec<_>>();
    let mixed = (0..all.len()).map(move |index| (all[index], all[index * 7919 % all.len()]));
    special.clone().flat_map(move |a| special.clone().map(move |b| (a, b))).chain(mixed)
}

#[track_caller]
fn assert_same(got: f32, expected: f32, input: impl std::fmt::Debug) {
    let is_same = got.to_bits() == expected.to_bits() || (got.is_nan() && expected.is_nan());
    assert!(is_same, "{input:?} gives {got:e}, not {expected:e}");
}

/// `most` is in units of the last place, where correct rounding stays within a half.
#[track_caller]
fn assert_near(got: f32, exact: f64, most: f64, input: impl std::fmt::Debug) {
    let rounded = exact as f32;
    if exact == 0.0 || !rounded.is_finite() {
        return assert_same(got, rounded, input);
    }
    let size = rounded.abs().min(f32::MAX.next_down());
    let error = (f64::from(got) - exact).abs() / f64::from(size.next_up() - size);
    assert!(error <= most, "{input:?} gives {got:e}, which is {error} places from {exact:e}");
}

#[test]
fn arithmetic_is_correctly_rounded() {
    let neighbours =
        samples().flat_map(|x| [(x, -x.next_up()), (x, x * 0.4999), (x, x / 16777216.0)]);
    for (a, b) in pairs().chain(neighbours) {
        assert_same(add(a, b), a + b, (a, '+', b));
        assert_same(multiply(a, b), a * b, (a, '*', b));
        assert_same(divide(a, b), a / b, (a, '/', b));
    }
}

#[test]
fn functions_of_one_number_are_within_little_more_than_half_a_place() {
    type Case = (&'static str, fn(f32) -> f32, fn(f64) -> f64);
    let cases: [Case; _] = [
        ("sin", sine, f64::sin),
        ("cos", cosine, f64::cos),
        ("tan", tangent, f64::tan),
        ("asin", arc_sine, f64::asin),
        ("acos", arc_cosine, f64::acos),
        ("exp", exponential, f64::exp),
        ("log", |x| logarithm(x, Base::E), f64::ln),
        ("log2", |x| logarithm(x, Base::Two), f64::log2),
        ("log10", |x| logarithm(x, Base::Ten), f64::log10),
    ];
    for (name, ours, exact) in cases {
        samples().for_each(|x| assert_near(ours(x), exact(x.into()), 0.65, (name, x)));
    }
}

#[test]
fn angles_of_points_are_within_little_more_than_half_a_place() {
    for (y, x) in pairs() {
        assert_near(arc_tangent(y, x), f64::from(y).atan2(x.into()), 0.65, (y, x));
    }
}

#[test]
fn powers_are_within_a_place_unless_they_are_enormous_or_minute() {
    for (base, exponent) in pairs().flat_map(|(a, b)| [(a, b), (a, b.round())]) {
        let exact = f64::from(base).powf(exponent.into());
        let most = if (1e-9..1e9).contains(&exact.abs()) { 1.0 } else { 4.0 };
        assert_near(power(base, exponent), exact, most, (base, exponent));
    }
}

#[test]
fn powers_and_logarithms_of_round_numbers_are_round() {
    for places in -37..=38 {
        let round = format!("1e{places}").parse().unwrap();
        assert_same(power(10.0, places as f32), round, places);
        assert_same(logarithm(round, Base::Ten), places as f32, places);
    }
    for bits in -149..=127 {
        let round = 2f64.powi(bits) as f32;
        assert_same(power(2.0, bits as f32), round, bits);
        assert_same(logarithm(round, Base::Two), bits as f32, bits);
    }
    (1..250).for_each(|n| assert_same(power((n * n) as f32, 1.5), (n * n * n) as f32, n));
}

#[test]
fn square_roots_are_correctly_rounded() {
    let every_mantissa = (1f32.to_bits()..4f32.to_bits()).map(f32::from_bits);
    samples().chain(every_mantissa).for_each(|x| assert_same(square_root(x), x.sqrt(), x));
}

#[test]
fn remainders_floors_and_scalings_are_exact() {
    for (a, b) in pairs() {
        assert_same(remainder(a, b), a % b, (a, b));
        assert_same(floor(a), a.floor(), a);
        let (mantissa, exponent) = split(a);
        assert!(a == 0.0 || !a.is_finite() || (0.5..1.0).contains(&mantissa.abs()));
        assert_same(scale(mantissa, exponent), a, a);
        let bits = b as i32 % 300;
        assert_same(scale(a, bits), (f64::from(a) * 2f64.powi(bits)) as f32, (a, bits));
    }
}

#[test]
fn conversions_round_as_they_say_and_refuse_what_does_not_fit() {
    let fits =
        |x: f64| (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&x).then_some(x as i32);
    for x in samples().chain([-32768.0, 32768.0, i32::MIN as f32, i32::MAX as f32]) {
        let exact = f64::from(x);
        assert_eq!(to_integer(x, Rounding::Down), fits(exact.floor()), "{x}");
        assert_eq!(to_integer(x, Rounding::Up), fits(exact.ceil()), "{x}");
        assert_eq!(to_integer(x, Rounding::Exact), fits(exact).filter(|_| x.fract() == 0.0), "{x}");
        assert_eq!(to_fixed(x).map(Fixed::to_bits), fits((exact * 65536.0).round()), "{x}");
        assert_eq!(to_wide_fixed(x), fits(exact.abs()).map(|_| (exact * 2f64.powi(32)) as i64));
        let whole = x.to_bits() as i32 >> (x.to_bits() % 32);
        assert_same(from_integer(whole), whole as f32, whole);
    }
}

#[test]
fn numbers_with_three_decimals_come_back_from_fixed_point_as_they_went_in() {
    for thousandths in (-300_000..300_000).chain((300_000..16_000_000).step_by(77)) {
        let x = thousandths as f32 / 1000.0;
        assert_same(from_fixed(to_fixed(x).unwrap()), x, x);
    }
}

#[test]
fn fixed_point_comes_back_from_a_float_that_has_the_bits_for_it() {
    for bits in (-1 << 24..1 << 24).step_by(61).map(Fixed::from_bits) {
        assert_eq!(to_fixed(from_fixed(bits)), Some(bits));
    }
}

fn text(x: f32, style: Style, precision: u8) -> String {
    let mut text = String::new();
    decimal::write(x, Format { style, precision, keeps_point: false }, &mut |it| {
        text.push(char::from(it))
    });
    text
}

#[test]
fn digits_are_exact() {
    for x in samples().step_by(11).filter(|x| x.is_finite()).map(f32::abs) {
        for precision in [0, 2, 6, (x.to_bits() % 100) as u8] {
            let places = usize::from(precision);
            assert_eq!(text(x, Style::Plain, precision), format!("{x:.places$}"));
            let scientific = format!("{x:.places$e}");
            let (digits, exponent) = scientific.split_once('e').unwrap();
            let exponent: i32 = exponent.parse().unwrap();
            assert_eq!(text(x, Style::Scientific, precision), format!("{digits}e{exponent:+03}"));
        }
        assert_same(parse(text(x, Style::General, 9).as_bytes(), 10).unwrap(), x, x);
    }
}

#[test]
fn the_general_style_is_short() {
    let texts = [0.0, 0.1, 100.0, 9_999_999.0, 1e7, 0.0001, 0.000_012_5, 0.999_999_94, 1e30]
        .map(|x| text(x, Style::General, 7));
    let expected = "0 0.1 100 9999999 1e+07 0.0001 1.25e-05 0.9999999 1e+30";
    assert_eq!(texts.join(" "), expected);
}

#[test]
fn hexadecimal_numerals_ties_and_mistakes_are_read() {
    assert_eq!(parse(b"1.8p1", 16), Some(3.0));
    assert_eq!(parse(b".1", 16), Some(0.0625));
    assert_eq!(parse(b"16777217", 10), Some(16_777_216.0));
    assert_eq!(parse(b"16777217.0000000000000000000001", 10), Some(16_777_218.0));
    assert_eq!(parse(b"1e999999999999", 10), Some(f32::INFINITY));
    for mistake in ["", ".", "e1", "1e", "1e+", "1.2.3", "1f", "inf"] {
        assert_eq!(parse(mistake.as_bytes(), 10), None, "{mistake}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(5_000))]

    #[test]
    fn a_float_times_a_share_is_as_exact_as_the_share(x in -1e6f32..1e6, bits in -65_536..=65_536) {
        let found = f64::from(multiply_fixed(x, Fixed::from_bits(bits)));
        let wanted = f64::from(x) * f64::from(bits) / 65_536.0;
        prop_assert!((found - wanted).abs() <= f64::from(x).abs() * 7e-8, "{found} {wanted}");
        prop_assert_eq!(multiply_fixed(x, Fixed::ONE), x);
    }

    #[test]
    fn numerals_are_correctly_rounded(text in r"[0-9]{1,12}(\.[0-9]{0,14})?(e-?[0-5]?[0-9])?") {
        assert_same(parse(text.as_bytes(), 10).unwrap(), text.parse().unwrap(), &text);
    }
}
