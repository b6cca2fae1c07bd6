//! Writes a history as JSON lines.

use std::io::{self, Write};

use serde::Serialize;

use crate::chronicle::Chronicle;

/// Writes each event on a line of its own, leaving out absent fields.
pub(crate) fn write(chronicle: &Chronicle, out: &mut dyn Write) -> io::Result<()> {
    write_from(chronicle, 0, out)
}

/// The same, for the events from `first` on.
pub(crate) fn write_from(chronicle: &Chronicle, first: usize, out: &mut dyn Write) -> io::Result<()> {
    const BATCH: usize = 1 << 16;
    let Chronicle { events, vocabulary, labels, .. } = chronicle;
    let mut text = Text(Vec::with_capacity(2 * BATCH));
    for (id, event) in events.iter().enumerate().skip(first) {
        text.field("{\"id\":", Some(id))?;
        text.field(",\"day\":", Some(event.day))?;
        text.field(",\"action\":", Some(vocabulary.action_name(event.action)))?;
        for (key, who) in
            [(",\"subject\":", event.subject), (",\"object\":", event.object), (",\"indirect\":", event.indirect)]
        {
            text.name(key, &labels.characters, b'c', who.map(|who| who.index()))?;
        }
        text.name(",\"place\":", &labels.places, b'p', event.place.map(|place| place.index()))?;
        text.name(",\"item\":", &labels.items, b'i', event.item.map(|item| item.index()))?;
        text.name(",\"house\":", &labels.houses, b'h', event.house.map(|house| house.index()))?;
        text.name(",\"against\":", &labels.houses, b'h', event.against.map(|house| house.index()))?;
        text.name(",\"group\":", &labels.groups, b'g', event.group.map(|group| group.index()))?;
        text.field(",\"cause\":", event.cause.map(|cause| cause.index()))?;
        text.field(",\"also\":", event.also.map(|also| [also.index()]))?;
        text.field(",\"about\":", event.about.map(|about| about.index()))?;
        text.field(",\"secret\":", event.secret.then_some(true))?;
        text.field(",\"detail\":", event.detail.map(|detail| vocabulary.detail_name(detail)))?;
        text.field(",\"motive\":", event.motive.map(|motive| vocabulary.detail_name(motive)))?;
        text.field(",\"age\":", (event.age > 0).then_some(event.age))?;
        text.field(",\"authored\":", event.authored.then_some(true))?;
        text.0.extend_from_slice(b"}\n");
        if text.0.len() >= BATCH {
            out.write_all(&text.0)?;
            text.0.clear();
        }
    }
    out.write_all(&text.0)
}

struct Text(Vec<u8>);

impl Text {
    #[inline]
    fn field(&mut self, key: &str, value: Option<impl Serialize>) -> io::Result<()> {
        let Some(value) = value else { return Ok(()) };
        self.0.extend_from_slice(key.as_bytes());
        Ok(serde_json::to_writer(&mut self.0, &value)?)
    }

    /// Writes a field that holds an id's label, as `Labels` gives it, without allocating a string.
    #[inline]
    fn name(&mut self, key: &str, labels: &[String], prefix: u8, index: Option<usize>) -> io::Result<()> {
        let Some(index) = index else { return Ok(()) };
        if let Some(label) = labels.get(index) {
            return self.field(key, Some(label));
        }
        self.0.extend_from_slice(key.as_bytes());
        self.0.extend_from_slice(&[b'"', prefix]);
        serde_json::to_writer(&mut self.0, &index)?;
        self.0.push(b'"');
        Ok(())
    }
}
