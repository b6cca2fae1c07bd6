//! The English words that the grammar must recognise, by class.

/// Words in lower case, separated by spaces.
#[derive(Clone, Copy)]
pub(super) struct Class(&'static str);

impl Class {
    pub fn has(self, word: &str) -> bool {
        self.0.split(' ').any(|known| known.eq_ignore_ascii_case(word))
    }
}

pub(super) const DETERMINERS: Class = Class(
    "a an the this that these those my your his her its our their some any all no each every both either another \
    several many much more most few enough lots plenty one two three four five six seven eight nine ten eleven twelve \
    twenty half something anything nothing everything someone somewhere whatever what almost",
);

pub(super) const PREPOSITIONS: Class = Class(
    "to for from with without of by on onto upon at in into inside outside against behind between among near beside \
    below above beneath under over through toward towards around about along across past beyond within unlike like \
    concerning throughout via",
);

/// What may open a phrase that says where, besides a preposition.
pub(super) const DIRECTIONS: Class = Class(
    "north south east west northeast northwest southeast southwest northward southward eastward westward upriver \
    downriver upstairs downstairs here there somewhere anywhere everywhere where nearby out down up next",
);

/// Words after which a new clause, and so a subject, may come.
pub(super) const LINKS: Class = Class(
    "that because if when whenever while but where wherever before after until what whatever whether how why so as \
    since who whom whomever which once unless now although though then yet and or than",
);

pub(super) const RELATIVES: Class = Class("who whom whose which that where when whatever what than");

pub(super) const ADVERBS: Class = Class(
    "also just never ever always already still even once now then often first only not soon later again afterwards \
    himself herself themselves myself yourself",
);

pub(super) const PARTICLES: Class = Class("back away out up down off here there alive home too well");

pub(super) const AUXILIARIES: Class = Class(
    "am is are was were has have had does did will would shall should can cannot could may might must isn't aren't \
    wasn't weren't hasn't haven't hadn't doesn't don't didn't won't wouldn't can't couldn't shouldn't you'll",
);

/// Irregular past tenses, but for those that are spelled like the plain verb.
pub(super) const PASTS: Class = Class(
    "ate became began bought broke brought built came caught chose dealt drank drew drove dug fed fell felt fled flew \
    forgot fought found gave got grew heard held hid kept knew led left lent lost made meant met paid ran rode said \
    sat saw sent shot slept slew sold sought spent spoke stole stood struck swore taught thought threw told took tore \
    understood went woke won wore wrote",
);

/// Verbs that outlines use in the present tense, in their plain form.
pub(super) const VERBS: Class = Class(
    "accept agree allow appear arrive ask assume become believe belong bring buy call carry collect come consider \
    continue create decide demand deny desire die dislike distrust draw employ enjoy enter expect explain fail fear \
    feel find follow fulfill get give go grant hate hear help hire hold hope inscribe insist intend join keep kill know \
    learn leave let like live look lose love make mean meet miss need offer open owe own pay perform prefer promise \
    promote recount refuse regret remember require respect return run say see seek seem sell send serve show sleep \
    spare speak steal succeed suggest suspect take teach tell think train trust try understand use wait want warn wear \
    win wish wonder work worry write",
);

/// Verbs whose object is followed by another verb: "let Ida know".
pub(super) const CAUSATIVES: Class = Class("help helps helped let lets make makes made see saw watch have");

pub(super) const MEN: Class = Class(
    "male man boy father son brother husband uncle nephew grandfather grandson widower nobleman king prince lord duke \
    count fisherman gentleman madman monk",
);

pub(super) const WOMEN: Class = Class(
    "female woman girl mother daughter sister wife aunt niece grandmother granddaughter widow noblewoman queen princess \
    lady duchess countess priestess sorceress goddess witch nun",
);

/// Other nouns that a "he" or "she" may refer to.
pub(super) const PEOPLE: Class = Class(
    "friend follower child baby cousin lover partner master apprentice assistant servant leader guard thief assassin killer \
    murderer merchant mage wizard priest owner stranger person someone rival enemy dog cat horse",
);

pub(super) const PLURALS: Class = Class("people folk children men women mice teeth geese sheep cattle undead");

pub(super) const UNCOUNTED: Class = Class(
    "access advice aid ale armor armour bread cash cloth coal coin compensation equipment evidence experience fame \
    favor favour fish food friendship gold grain gratitude help honor honour induction information iron jewelry \
    knowledge land leather lodging loot magic meat membership money ore passage pay payment permission plunder proof \
    protection readmission recognition respect salt shelter silver steel training treasure trust water wheat wine wood wool",
);

/// Nouns that make a name take "the": the Old Mill.
pub(super) const COMMON_IN_NAMES: Class = Class(
    "city district palace temple inn tavern college university guild sanctuary hills mountains woods isles plains \
    steppes sewers docks tower mill river sea coast chapel market prison arena tomb crypt catacombs cathedral shrine \
    estate wastes enclave chamber mine",
);

/// Kinds of place whose names take "the": the Drowned Rat.
pub(super) const NAMED_WITH_THE: Class = Class("inn tavern pub sewer sewers ship desert");

/// Nouns for many people at once, whose name is plural: the Fenfolk are a tribe.
pub(super) const PEOPLES: Class = Class("race tribe group band");

/// Nouns after which "of me" does not mean "my".
pub(super) const UNOWNED: Class =
    Class("statue portrait picture painting drawing memory vision thought sight rest likes lot front part fool few");

/// Places that one is in, rather than at.
pub(super) const ENCLOSING: Class = Class(
    "city town village capital country kingdom province region realm land lands area district forest wood woods \
    wilderness desert swamp marsh valley hills mountains cave caves cavern caverns dungeon sewers slums cellar \
    basement crypt tomb dimension room chamber",
);
