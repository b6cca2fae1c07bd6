//! A short cut for the usual line of a log: a flat object of whole numbers and text without escapes.
//! It gives up on anything else, which a full JSON parser then reads.

use super::plain::Plain;

/// Gives `field` each key and value of the object with which `text` starts, and returns the object's length.
/// `None`, perhaps after some fields, if the object is not of that kind or `field` returns `None`.
#[inline]
pub(super) fn read_flat<'a>(text: &'a str, mut field: impl FnMut(&str, Plain<'a>) -> Option<()>) -> Option<usize> {
    let mut cursor = Cursor { text, at: 1 };
    loop {
        cursor.expect(b'"')?;
        let key = cursor.string()?;
        cursor.expect(b':')?;
        let value = match cursor.token()? {
            b'"' => Plain::text(cursor.string()?),
            b'0' => Plain::Whole(0),
            first @ b'1'..=b'9' => Plain::Whole(cursor.number(first)?),
            _ => return None,
        };
        field(key, value)?;
        match cursor.token()? {
            b',' => {}
            b'}' => return Some(cursor.at),
            _ => return None,
        }
    }
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    /// Takes the next byte that is not a space.
    #[inline(always)]
    fn token(&mut self) -> Option<u8> {
        loop {
            let byte = *self.text.as_bytes().get(self.at)?;
            self.at += 1;
            if byte != b' ' {
                return Some(byte);
            }
        }
    }

    #[inline(always)]
    fn expect(&mut self, byte: u8) -> Option<()> {
        (self.token()? == byte).then_some(())
    }

    /// Takes the rest of a string whose opening quote has been taken.
    #[inline(always)]
    fn string(&mut self) -> Option<&'a str> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        let end = start + bytes[start..].iter().position(|&byte| matches!(byte, b'"' | b'\\' | 0..0x20))?;
        self.at = end + 1;
        (bytes[end] == b'"').then(|| &self.text[start..end])
    }

    #[inline(always)]
    fn number(&mut self, first: u8) -> Option<i64> {
        let mut number = i64::from(first - b'0');
        while let Some(digit @ b'0'..=b'9') = self.text.as_bytes().get(self.at) {
            number = number.checked_mul(10)?.checked_add(i64::from(digit - b'0'))?;
            self.at += 1;
        }
        Some(number)
    }
}
