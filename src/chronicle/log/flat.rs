//! A short cut for the usual line of a log: a flat object of whole numbers and text without escapes, with at most one
//! space between its parts, and none before a colon or a comma. It gives up on anything else, which a full JSON parser
//! then reads.

use super::raw_event::RawEvent;
use super::value::FieldValue;

/// Any number of this many digits fits an `i64`.
const MAX_DIGITS: usize = 18;

/// Fills `record` from the object with which `text` starts, and returns the object's length.
/// `None`, perhaps after some fields, if the object is not of that kind or repeats a key.
#[inline]
pub(super) fn read_flat<'a>(text: &'a str, record: &mut RawEvent<'a>) -> Option<usize> {
    let mut rest = text.strip_prefix('{')?;
    loop {
        let (name, after) = string(after_space(rest).strip_prefix('"')?)?;
        let key = record.key(name);
        let value = after_space(after.strip_prefix(':')?);
        if let Some(quoted) = value.strip_prefix('"') {
            let text;
            (text, rest) = string(quoted)?;
            record.put(key, || FieldValue::text(text))?;
        } else {
            let (whole, digits) = number(value.as_bytes());
            if !(1..=MAX_DIGITS).contains(&digits) || (digits > 1 && value.starts_with('0')) {
                return None;
            }
            rest = value.get(digits..)?;
            record.put(key, || FieldValue::Whole(whole))?;
        }
        match rest.strip_prefix(',') {
            Some(further) => rest = further,
            None => return Some(text.len() - after_space(rest).strip_prefix('}')?.len()),
        }
    }
}

#[inline(always)]
fn after_space(text: &str) -> &str {
    text.strip_prefix(' ').unwrap_or(text)
}

/// Splits `text` at its first quote. It reads eight bytes at a time, and so gives up near the end.
#[inline(always)]
fn string(text: &str) -> Option<(&str, &str)> {
    let (inside, rest) = text.split_at_checked(match first_stop(text.as_bytes().first_chunk()?) {
        Some(stop) => stop,
        None => far_stop(text.as_bytes())?,
    })?;
    Some((inside, rest.strip_prefix('"')?))
}

#[inline(never)]
fn far_stop(bytes: &[u8]) -> Option<usize> {
    (0..).step_by(8).zip(bytes.as_chunks().0).skip(1).find_map(|(start, chunk)| Some(start + first_stop(chunk)?))
}

/// Where the first quote, backslash or control character is.
#[inline(always)]
fn first_stop(bytes: &[u8; 8]) -> Option<usize> {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let word = u64::from_le_bytes(*bytes);
    // Sets the top bit of each byte that is below `limit`. Bytes after the first such one may be marked wrongly.
    let below = |word: u64, limit: u64| word.wrapping_sub(EACH_BYTE * limit) & !word;
    let equal = |byte: u8| below(word ^ (EACH_BYTE * u64::from(byte)), 1);
    let stops = (equal(b'"') | equal(b'\\') | below(word, 0x20)) & (EACH_BYTE * 0x80);
    (stops != 0).then(|| stops.trailing_zeros() as usize / 8)
}

/// The value of the digits with which `bytes` starts, and how many they are. Past `MAX_DIGITS` it may wrap.
#[inline(never)]
fn number(bytes: &[u8]) -> (i64, usize) {
    let add = |(whole, count): (i64, usize), digit: &u8| {
        (whole.wrapping_mul(10).wrapping_add(i64::from(digit - b'0')), count + 1)
    };
    bytes.iter().take_while(|byte| byte.is_ascii_digit()).fold((0, 0), add)
}
