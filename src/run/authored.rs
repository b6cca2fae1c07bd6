//! Joins the writer's characters, items and events to what they became in a history.

use super::TellingFile;
use crate::chronicle::Chronicle;
use crate::error::{Fault, Result};
use crate::setting::{Setting, Tie, casting};
use crate::story::{AuthoredCharacter, OwnPage};
use crate::world::Staged;

impl TellingFile {
    /// Gives each of the writer's characters a life, and their things their names. Returns why any has no life that fits.
    pub(super) fn cast_own(
        &mut self,
        setting: &Setting,
        chronicle: &Chronicle,
        staged: &Staged,
        warnings: &mut Vec<Fault>,
    ) -> Result<Vec<String>> {
        let names: Vec<_> = setting.characters.iter().map(|listed| listed.name.as_str()).collect();
        let mut uncast = Vec::new();
        for (part, (listed, life)) in setting.characters.iter().zip(casting(setting, chronicle, staged)?).enumerate() {
            let own_life = staged.lives.get(part).copied().flatten();
            if let Err(reason) = &life {
                let fate = if own_life.is_some() { "is not all that was asked" } else { "was not cast" };
                uncast.push(format!("{} {fate}: {reason}", listed.name));
                self.miscast += usize::from(own_life.is_some());
            }
            if let Some(who) = life.ok().or(own_life) {
                let (name, short, family) = (listed.name.clone(), listed.short.clone(), listed.family.clone());
                let mut own = AuthoredCharacter { who, name, pronouns: listed.pronouns.clone(), short, family };
                warnings.extend(own.settle_name(&names).map(Fault::new));
                self.own.push(own);
            }
        }
        let (authored, things) = (&setting.authored, &mut self.things);
        things.items =
            staged.items.iter().zip(&authored.items).filter_map(|(item, name)| item.zip(name.clone())).collect();
        let landmark = |(scene, name): &(usize, String)| Some(((*staged.scenes.get(*scene)?)?, name.clone()));
        things.landmarks = authored.landmarks.iter().filter_map(landmark).collect();
        let sentence = |scene| authored.sentences.iter().find(|(own, _)| *own == scene).map(|(_, text)| text.clone());
        let deed = |&scene: &usize| Some(((*staged.scenes.get(scene)?)?, sentence(scene)));
        things.deeds = authored.stated.iter().filter_map(deed).collect();
        Ok(uncast)
    }

    /// What the setting says of each of the writer's characters that no event shows.
    pub(super) fn own_pages(&self, setting: &Setting) -> Vec<OwnPage> {
        let life = |part: usize| Some(self.own.iter().find(|own| own.name == setting.characters[part].name)?.who);
        let text =
            |text: &Option<String>| text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned);
        let page = |part: usize| {
            let mut kin = Vec::new();
            for (who, character) in setting.characters.iter().enumerate() {
                kin.extend(character.relations.iter().filter_map(|&(tie, other)| match tie {
                    Tie::Kin(kind) if other == part => Some((life(who)?, kind.words)),
                    Tie::Kin(kind) if who == part => Some((life(other)?, kind.inverse().words)),
                    _ => None,
                }));
            }
            let written = &setting.characters[part].written;
            Some(OwnPage { who: life(part)?, looks: text(&written.looks), notes: text(&written.notes), kin })
        };
        (0..setting.characters.len()).filter_map(page).collect()
    }
}
