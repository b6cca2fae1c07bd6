//! One character's story and page, before anyone in them has a name.

use crate::chronicle::EventId;
use crate::story::plots::ToldPlot;
use crate::story::wording::piece::Composed;

/// All that is said of one character. The `public_` lines are given only where the others are secret.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Portrait {
    pub backstory: Vec<Composed>,
    pub public_backstory: Vec<Composed>,
    pub summary: Option<Composed>,
    pub public_summary: Option<Composed>,
    pub epithet: Option<Composed>,
    pub look: Option<Composed>,
    pub manner: Option<Composed>,
    pub want: Option<Composed>,
    pub public_want: Option<Composed>,
    pub fear: Option<Composed>,
    pub public_fear: Option<Composed>,
    pub voice: Vec<Composed>,
    pub rumours: Vec<Rumour>,
    pub making: Making,
}

/// The choices that gave a portrait, so that it can be told the same way on a later day. See `Composer::trace`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Making {
    /// The public story, and any secret one.
    pub plots: Vec<ToldPlot>,
    pub secret_rumour: Vec<u32>,
    /// The traces of its public beats and of its secret ones. With beats alone, the first has them all.
    pub beats: [Vec<u32>; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rumour {
    pub composed: Composed,
    /// The event that it passes on.
    pub event: EventId,
}

impl Portrait {
    /// The single lines that stand beside the story.
    pub fn beside_mut(&mut self) -> [&mut Option<Composed>; 9] {
        let Self { summary, public_summary, epithet, look, manner, want, public_want, fear, public_fear, .. } = self;
        [summary, public_summary, epithet, look, manner, want, public_want, fear, public_fear]
    }

    pub fn lines_mut(&mut self) -> impl Iterator<Item = &mut Composed> {
        let Self { summary, public_summary, epithet, look, manner, want, public_want, fear, public_fear, .. } = self;
        let beside = [summary, public_summary, epithet, look, manner, want, public_want, fear, public_fear];
        let spoken = self.voice.iter_mut().chain(self.rumours.iter_mut().map(|rumour| &mut rumour.composed));
        self.backstory.iter_mut().chain(&mut self.public_backstory).chain(beside.into_iter().flatten()).chain(spoken)
    }

    /// The story that players are told, once any secret sentences in it are left out.
    pub fn public_story(&self) -> &[Composed] {
        if self.public_backstory.is_empty() { &self.backstory } else { &self.public_backstory }
    }

    /// Makes `secret` the main story, and moves the lines that it replaces to the `public_` fields.
    pub fn lay_over(&mut self, secret: Self) {
        self.public_backstory = std::mem::replace(&mut self.backstory, secret.backstory);
        let lines = [
            (&mut self.summary, &mut self.public_summary, secret.summary),
            (&mut self.want, &mut self.public_want, secret.want),
            (&mut self.fear, &mut self.public_fear, secret.fear),
        ];
        for (line, public, secret) in lines.into_iter().filter(|(.., secret)| secret.is_some()) {
            *public = std::mem::replace(line, secret).map(|composed| {
                let id = composed.id.rsplit_once('.').map(|(who, key)| format!("{who}.public-{key}"));
                Composed { id: id.unwrap_or_default(), ..composed }
            });
        }
        self.voice.extend(secret.voice);
        self.making.plots.extend(secret.making.plots);
    }

    /// Appends the lines of `beats` to a portrait told by a plot: its secret lines if `secret`, else its public ones.
    pub fn add_beats(&mut self, beats: Self, secret: bool) {
        let wanted =
            |lines: Vec<Composed>| lines.into_iter().filter(|composed| composed.secret == secret).collect::<Vec<_>>();
        let ([trace, _], mut sentences) = (beats.making.beats, wanted(beats.backstory));
        self.making.beats[usize::from(secret)] = trace;
        sentences.iter_mut().enumerate().for_each(|(index, composed)| composed.paragraph = index == 0);
        if !secret && !self.public_backstory.is_empty() {
            self.public_backstory.extend(sentences.clone());
        }
        self.backstory.extend(sentences);
        self.voice.extend(wanted(beats.voice));
        if !secret {
            self.epithet = self.epithet.take().or(beats.epithet);
            self.want = self.want.take().or(beats.want);
        }
    }
}
