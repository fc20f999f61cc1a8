//! The inputs of each driver, as JavaScript expressions.

use arbitrary::{Result, Unstructured};
use serde_json::json;

const COUNT: usize = 300;

pub fn of(driver: &str) -> Vec<String> {
    let generate = match driver {
        "numbers.js" => double,
        "math.js" => |u: &mut Unstructured| list(u, 2..=2, double),
        "bigint.js" => |u: &mut Unstructured| list(u, 2..=2, |u| Ok(json!(digits(u)?).to_string())),
        "regexp.js" => regexp,
        "json.js" => json_text,
        "sort.js" => |u: &mut Unstructured| list(u, 0..=150, |u| Ok(u.int_in_range(0..=40)?.to_string())),
        _ => |u: &mut Unstructured| value(u, 3),
    };
    let input = |seed| generate(&mut Unstructured::new(&jz_bootstrap::seeded_bytes(seed, 1024))).unwrap();
    (0..COUNT as u64).map(input).collect()
}

fn several(
    u: &mut Unstructured,
    count: std::ops::RangeInclusive<u32>,
    mut item: impl FnMut(&mut Unstructured) -> Result<String>,
) -> Result<Vec<String>> {
    (0..u.int_in_range(count)?).map(|_| item(u)).collect()
}

fn list(
    u: &mut Unstructured,
    count: std::ops::RangeInclusive<u32>,
    item: impl FnMut(&mut Unstructured) -> Result<String>,
) -> Result<String> {
    Ok(format!("[{}]", several(u, count, item)?.join(",")))
}

fn one_of(u: &mut Unstructured, choices: &str) -> Result<String> {
    Ok((*u.choose(&choices.split(' ').collect::<Vec<_>>())?).into())
}

/// Any double, or one of moderate size, or a short decimal.
fn double(u: &mut Unstructured) -> Result<String> {
    let number = match u.int_in_range(0..=3)? {
        0 => u.arbitrary()?,
        1 => f64::from(u.arbitrary::<i32>()? >> 12) / 1000.0,
        _ => f64::from_bits((u.arbitrary::<u64>()? & 0x80ff_ffff_ffff_ffff) + 0x3f80_0000_0000_0000),
    };
    Ok(format!("{number:?}").replace("inf", "Infinity"))
}

/// Hexadecimal, with the runs of ones and zeros that make carries.
fn digits(u: &mut Unstructured) -> Result<String> {
    let word = |u: &mut Unstructured| match u.ratio(1, 2)? {
        true => one_of(u, "00000000 ffffffff 80000000 00000001"),
        false => Ok(format!("{:08x}", u.arbitrary::<u32>()?)),
    };
    let most = *u.choose(&[1, 2, 5, 90])?;
    Ok(format!("{}0x{}", one_of(u, "+ -")?, several(u, 1..=most, word)?.concat()))
}

fn regexp(u: &mut Unstructured) -> Result<String> {
    let subject = several(u, 0..=12, |u| one_of(u, "a a b b c A 1 - \n é 😀"))?.concat();
    Ok(json!([pattern(u, 2)?, one_of(u, " g i m s u y gi giu")?, subject]).to_string())
}

fn pattern(u: &mut Unstructured, depth: u32) -> Result<String> {
    let term = |u: &mut Unstructured| {
        let atom = match u.int_in_range(0..=9)? {
            0..=1 if depth > 0 => format!("{}{})", one_of(u, "( ( (?:")?, pattern(u, depth - 1)?),
            2 if depth > 0 => return Ok(format!("{}{})", one_of(u, "(?= (?! (?<= (?<!")?, pattern(u, depth - 1)?)),
            3 => return one_of(u, r"^ $ \b \B | | \1"),
            _ => one_of(u, r"a a b b c . \d \w \W \s [a-c] [^a] [é1] 😀")?,
        };
        Ok(atom + &one_of(u, "    * + ? *? +? {2} {1,3} {0,2}?")?)
    };
    Ok(several(u, 1..=3, term)?.concat())
}

/// Now and then it lacks a character.
fn json_text(u: &mut Unstructured) -> Result<String> {
    let mut text = json_value(u, 3)?;
    if u.ratio(1, 4)? {
        text.remove(text.floor_char_boundary(u.choose_index(text.len())?));
    }
    Ok(json!(text).to_string())
}

fn json_value(u: &mut Unstructured, depth: u32) -> Result<String> {
    let string = |u: &mut Unstructured| {
        let parts = several(u, 0..=3, |u| one_of(u, r#"a b 1 0 __proto__ é 😀 \n \" \/ \u0000 \ud800 \udc00"#))?;
        Ok(format!("\"{}\"", parts.concat()))
    };
    let text = match u.int_in_range(0..=5)? {
        0..=1 if depth > 0 => {
            let member = |u: &mut Unstructured| Ok(format!("{}:{}", string(u)?, json_value(u, depth - 1)?));
            format!("{{{}}}", several(u, 0..=4, member)?.join(","))
        }
        2 if depth > 0 => list(u, 0..=4, |u| json_value(u, depth - 1))?,
        3 => string(u)?,
        4 => double(u)?,
        _ => one_of(u, "null true false -0 1e400 1E-7 0.10")?,
    };
    Ok(one_of(u, "   \t \r\n")? + &text)
}

/// What crosses the boundary by value.
fn value(u: &mut Unstructured, depth: u32) -> Result<String> {
    let items = |u: &mut Unstructured| list(u, 0..=4, |u| value(u, depth - 1));
    Ok(match u.int_in_range(0..=7)? {
        0 if depth > 0 => items(u)?,
        1 if depth > 0 => format!("new Set({})", items(u)?),
        2 => list(u, 0..=20, double)?,
        3 => json!(u.arbitrary::<&str>()?).to_string(),
        4 => format!("{}n", digits(u)?.trim_start_matches('+')),
        5 => double(u)?,
        _ => one_of(u, r#"undefined null true false -0 0n "" "\ud800é" [,1] [1,,]"#)?,
    })
}
