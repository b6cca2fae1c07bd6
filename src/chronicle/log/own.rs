//! A short cut for a log that is exactly as `write` leaves it, as most long ones are. It gives up on any other.

use std::io::Read;

use rustc_hash::FxHashMap;

use super::names::{MAX_NUMBER, action_called};
use crate::chronicle::{
    Action, CharacterId, Chronicle, Detail, Event, EventId, GroupId, HouseId, ItemId, PlaceId, Vocabulary,
};

/// How much is read at a time. It fits in a CPU's cache.
const PART: u64 = 1 << 17;
/// Room for this many events is set aside once a log proves long, since growing a huge list copies it.
const LONG: usize = 1 << 21;
/// Any number of this many digits fits an `i32`.
const MAX_DIGITS: usize = 9;

/// The history that `Reader` would make of `file`, if it would have nothing to warn of.
pub(super) fn read_own(mut file: impl Read, vocabulary: &Vocabulary) -> Option<Chronicle> {
    let mut words = Words { vocabulary: vocabulary.clone(), actions: FxHashMap::default(), is_named: Vec::new() };
    let (mut events, mut text, mut today) = (Vec::new(), Vec::new(), i32::MIN);
    loop {
        let is_last = file.by_ref().take(PART).read_to_end(&mut text).ok()? < PART as usize;
        let whole_lines = if is_last { text.len() } else { memchr::memrchr(b'\n', &text)? + 1 };
        let mut lines = Lines { rest: &text[..whole_lines], words: &mut words };
        while !lines.rest.is_empty() {
            let event = lines.event(events.len()).filter(|event| event.day >= today)?;
            today = event.day;
            events.try_reserve(if events.len() == LONG / 64 { LONG } else { 1 }).ok()?;
            events.push(event);
        }
        text.drain(..whole_lines);
        if is_last {
            break;
        }
    }
    let is_whole =
        words.is_named.iter().all(|&is_named| is_named) && events.iter().any(|event| event.subject.is_some());
    is_whole.then(|| Chronicle::simulated(events, words.is_named.len(), words.vocabulary))
}

/// The names that have been met.
struct Words {
    vocabulary: Vocabulary,
    actions: FxHashMap<Box<[u8]>, Action>,
    /// Whether each character has appeared.
    is_named: Vec<bool>,
}

struct Lines<'a> {
    rest: &'a [u8],
    words: &'a mut Words,
}

/// In these, the outer `None` gives up, and an inner one is a field that is absent.
impl<'a> Lines<'a> {
    #[inline(always)]
    fn event(&mut self, position: usize) -> Option<Event> {
        self.expect(b"{\"id\":")?;
        self.number().filter(|&id| id == position)?;
        self.expect(b",\"day\":")?;
        let day =
            if self.skip(b"-") { -(self.number().filter(|&days| days > 0)? as i32) } else { self.number()? as i32 };
        self.expect(b",\"action\":\"")?;
        let mut event = Event::new(day, self.action()?);
        event.subject = self.character(b",\"subject\":\"c")?;
        event.object = self.character(b",\"object\":\"c")?;
        event.indirect = self.character(b",\"indirect\":\"c")?;
        event.place = self.id(b",\"place\":\"p")?.map(PlaceId::new);
        if self.skip(b"}\n") {
            return Some(event);
        }
        event.item = self.id(b",\"item\":\"i")?.map(ItemId::new);
        event.house = self.id(b",\"house\":\"h")?.map(HouseId::new);
        event.against = self.id(b",\"against\":\"h")?.map(HouseId::new);
        event.group = self.id(b",\"group\":\"g")?.map(GroupId::new);
        event.cause = self.earlier(b",\"cause\":", position)?;
        event.also = self.earlier(b",\"also\":[", position)?;
        event.also.map_or(Some(()), |_| self.expect(b"]"))?;
        event.about = self.earlier(b",\"about\":", position)?;
        event.secret = self.skip(b",\"secret\":true");
        event.detail = self.detail(b",\"detail\":\"")?;
        event.motive = self.detail(b",\"motive\":\"")?;
        if self.skip(b",\"age\":") {
            event.age = self.number()?.try_into().ok()?;
        }
        event.authored = self.skip(b",\"authored\":true");
        (self.skip(b"}\n") || self.skip(b"}") && self.rest.is_empty()).then_some(event)
    }

    /// Steps over `text`, if it comes next.
    #[inline(always)]
    fn skip<const N: usize>(&mut self, text: &[u8; N]) -> bool {
        self.expect(text).is_some()
    }

    #[inline(always)]
    fn expect<const N: usize>(&mut self, text: &[u8; N]) -> Option<()> {
        self.rest = self.rest.split_first_chunk().filter(|(next, _)| *next == text)?.1;
        Some(())
    }

    #[inline(always)]
    fn number(&mut self) -> Option<usize> {
        let (mut number, mut digits) = (0_usize, 0);
        while let Some(digit @ b'0'..=b'9') = self.rest.get(digits) {
            (number, digits) = (number.wrapping_mul(10).wrapping_add(usize::from(digit - b'0')), digits + 1);
        }
        let is_plain = digits == 1 || (2..=MAX_DIGITS).contains(&digits) && self.rest[0] != b'0';
        self.rest = &self.rest[digits..];
        is_plain.then_some(number)
    }

    /// The number in a name such as `p3`, whose letter ends `start`.
    #[inline(always)]
    fn id<const N: usize>(&mut self, start: &[u8; N]) -> Option<Option<usize>> {
        if !self.skip(start) {
            return Some(None);
        }
        let number = self.number().filter(|&number| number < MAX_NUMBER)?;
        self.expect(b"\"").map(|()| Some(number))
    }

    #[inline(always)]
    fn character<const N: usize>(&mut self, start: &[u8; N]) -> Option<Option<CharacterId>> {
        let Some(number) = self.id(start)? else { return Some(None) };
        if number >= self.words.is_named.len() {
            self.words.is_named.resize(number + 1, false);
        }
        self.words.is_named[number] = true;
        Some(Some(CharacterId::new(number)))
    }

    #[inline(always)]
    fn earlier<const N: usize>(&mut self, start: &[u8; N], position: usize) -> Option<Option<EventId>> {
        if !self.skip(start) {
            return Some(None);
        }
        self.number().filter(|&id| id < position).map(|id| Some(EventId::new(id)))
    }

    /// What comes before the next quote, which it steps over.
    #[inline(always)]
    fn until_quote(&mut self) -> Option<&'a [u8]> {
        let (inside, rest) = self.rest.split_at(self.rest.iter().position(|&byte| byte == b'"')?);
        self.rest = &rest[1..];
        Some(inside)
    }

    #[inline(always)]
    fn action(&mut self) -> Option<Action> {
        let name = self.until_quote()?;
        if let Some(&action) = self.words.actions.get(name) {
            return Some(action);
        }
        let action = action_called(symbol(name)?, &mut self.words.vocabulary)?;
        self.words.actions.insert(name.into(), action);
        Some(action)
    }

    #[inline(always)]
    fn detail<const N: usize>(&mut self, start: &[u8; N]) -> Option<Option<Detail>> {
        if !self.skip(start) {
            return Some(None);
        }
        let name = symbol(self.until_quote()?)?;
        self.words.vocabulary.add_detail(name).map(Some)
    }
}

/// A word that needs no trimming, and has no escapes.
fn symbol(name: &[u8]) -> Option<&str> {
    let is_plain = !name.is_empty() && name.iter().all(|&byte| byte.is_ascii_graphic() && byte != b'\\');
    str::from_utf8(name).ok().filter(|_| is_plain)
}
