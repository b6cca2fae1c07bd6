//! The actions and details of the engine's own rule sets, as `docs/society.md` and `docs/classic-world.md` define them.
//!
//! Add an action at the end of its list, since `Vocabulary::spell` tells format 1's from later ones by their place.

/// An index into a vocabulary's actions. The constants hold in every vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct Action(pub u16);

/// An index into a vocabulary's details. The constants hold in every vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct Detail(pub u16);

macro_rules! symbols {
    ($type:ident, $order:ident: $($constant:ident $name:literal),* $(,)?) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "only numbers the constants")]
        enum $order { $($constant),* }

        #[allow(dead_code, reason = "some symbols are only ever reached by name")]
        impl $type {
            $(pub const $constant: Self = Self($order::$constant as u16);)*
            pub const STANDARD_NAMES: &[&str] = &[$($name),*];

            #[inline(always)]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

symbols!(Action, ActionOrder:
    ARRIVE "arrive", BIRTH "birth", DIE "die", MOVE "move", EAT "eat", SHARE "share", ATTACK "attack",
    DEFEND "defend", ESCAPE "escape", MATE "mate",
    // The society's own.
    MARRY "marry", COURT "court", SPURN "spurn", TAKE_TRADE "take-trade", TEACH "teach", ORPHAN "orphan",
    FOSTER "foster", HUNGER "hunger", REFUSE "refuse", QUARREL "quarrel", WOUND "wound", KILL "kill",
    SPARE "spare", VOW "vow", WITNESS "witness", OWN "own", MAKE "make", STEAL "steal", INHERIT "inherit",
    RECOVER "recover", GIVE "give", LOSE "lose", RESCUE "rescue", BEFRIEND "befriend", LEND "lend", REPAY "repay",
    CHEAT "cheat", BETRAY "betray", CONFIDE "confide", REVEAL "reveal", CONFESS "confess", ACCUSE "accuse",
    CLEAR "clear", EXILE "exile", RETURN "return", MEDIATE "mediate", PAY "pay", RECONCILE "reconcile",
    FAMINE "famine", PLAGUE "plague", RAID "raid", SICKEN "sicken", NURSE "nurse", STAND "stand", FLEE "flee",
    MOURN "mourn",
    // Second meetings, and choices not to act.
    MATURE "mature", MISS "miss", CONFRONT "confront", DENY "deny", EXTORT "extort", CONCEAL "conceal",
    FORGIVE "forgive", APOLOGISE "apologise", REBUFF "rebuff", RELENT "relent", VOUCH "vouch", NEGLECT "neglect",
    VISIT "visit", SHUN "shun",
    // Obligations and work.
    AID "aid", SHELTER "shelter", WAIVE "waive", SEIZE "seize", RESTORE "restore", JUDGE "judge", VENTURE "venture",
    PROSPER "prosper", FAIL "fail", REWARD "reward", COMPETE "compete", OUTDO "outdo", HIRE "hire",
    SABOTAGE "sabotage", BLUNDER "blunder", MEND "mend", RUIN "ruin", REBUILD "rebuild",
    // Marriage, family and youth.
    FORBID "forbid", DEFY "defy", OBEY "obey", STRAY "stray", PART "part", TEND "tend", RALLY "rally",
    INVITE "invite", STAY "stay", SQUANDER "squander", DISOWN "disown", FAVOUR "favour", CEDE "cede", PRANK "prank",
    COVER "cover", RUN_AWAY "run-away", FETCH "fetch", PROMISE "promise", HONOUR "honour", RENEGE "renege",
    // Customs, groups, ranks and states.
    ADOPT "adopt", JOIN "join", LEAVE "leave", BECOME "become", CEASE "cease",
    // Only ever authored.
    FEEL "feel",
);

impl Action {
    /// Whether only a rulebook can bring it about.
    pub fn is_of_a_rulebook(self) -> bool {
        self.index() >= Self::STANDARD_NAMES.len() || self.is_of_a_standing()
    }

    /// Whether its object may be someone who has died.
    pub fn reaches_the_dead(self) -> bool {
        matches!(self, Self::MOURN | Self::FEEL | Self::REVEAL | Self::FORGIVE | Self::RELENT | Self::CONCEAL)
    }

    /// Whether it begins or ends a membership, a rank or a state.
    pub fn is_of_a_standing(self) -> bool {
        matches!(self, Self::JOIN | Self::LEAVE | Self::BECOME | Self::CEASE)
    }
}

symbols!(Detail, DetailOrder:
    FEMALE "female", MALE "male",
    // How someone died, or was thought to have.
    OLD_AGE "old-age", STARVATION "starvation", SICKNESS "sickness", CHILDBIRTH "childbirth",
    PLAGUE "plague", RAID "raid", SLAIN "slain", FOUND_DEAD "found-dead", ABROAD "abroad",
    // Trades.
    FARMING "farming", HERDING "herding", METALWORK "metalwork", MILLING "milling", WEAVING "weaving",
    BREWING "brewing", HEALING "healing", HUNTING "hunting", BUILDING "building", FISHING "fishing",
    BAKING "baking", TRADING "trading", FERRYING "ferrying", RECORDS "records",
    // What a quarrel is over.
    BOUNDARY "boundary", WATER "water", DAMAGE "damage", PRICE "price", INSULT "insult", GOSSIP "gossip",
    PRECEDENCE "precedence", LEGACY "legacy",
    // Wounds.
    BEATING "beating", BROKEN_BONE "broken-bone", SCAR "scar", LAMED "lamed", LOST_EYE "lost-eye",
    LOST_FINGERS "lost-fingers",
    // Perils.
    DROWNING "drowning", FIRE "fire", COLD "cold", BEAST "beast", COLLAPSE "collapse",
    // What is shared, stolen or borrowed for.
    FOOD "food", LAST_FOOD "last-food", SAVINGS "savings", ROOF "roof", TOOLS "tools", STOCK "stock",
    // Swindles and betrayals.
    MEASURE "measure", WAGER "wager", BAD_GOODS "bad-goods", DEBT "debt", SECRET "secret", LIVELIHOOD "livelihood",
    ABANDON "abandon", SIDES "sides",
    // How something was learned, sworn, left or settled.
    DISCOVERY "discovery", DEATHBED "deathbed", BANISHED "banished", FLED "fled", HEARTSICK "heartsick",
    BLOOD_PRICE "blood-price", MARRIAGE "marriage", KINDNESS "kindness", WORDS "words",
    // What is kept, defied over or left for.
    PURSE "purse", PROFITS "profits", MATCH "match", TRADE "trade", FORTUNE "fortune", ALONE "alone", FLOOD "flood",
    // Temperaments.
    HOT "hot", GRASPING "grasping", ENVIOUS "envious", PROUD "proud", LOYAL "loyal", GENEROUS "generous",
    BOLD "bold", HONEST "honest", GENTLE "gentle", ARDENT "ardent", CURIOUS "curious", DILIGENT "diligent",
    TIMID "timid", SLY "sly", IDLE "idle", HARD "hard", MILD "mild",
    // Motives.
    NEED "need", GREED "greed", ENVY "envy", SPITE "spite", PRIDE "pride", FEAR "fear", LOVE "love", DUTY "duty",
    PITY "pity", GUILT "guilt", GRATITUDE "gratitude", WEARINESS "weariness", HONESTY "honesty", AMBITION "ambition",
    ANGER "anger", HASTE "haste",
    // Leaving for good.
    MOVED_ON "moved-on",
    // Feelings that are no motive.
    HATE "hate", TRUST "trust",
    // In place of a sex, in the player's arrival.
    PLAYER "player",
);
