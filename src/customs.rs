//! A society's customs: its calendar, its families, and how its people are named and spoken of.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::chronicle::Pronouns;
use crate::error::Faults;

/// The first year of a place that is already old, unless the writer says, so that nobody is born before year 1.
const OLD_PLACES_YEAR: i32 = 301;
const FURTHEST_YEAR: i32 = 1_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Customs {
    /// The calendar's year when the history begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_year: Option<i32>,
    /// Named spans of years, each lasting until the next.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub eras: Vec<Era>,
    /// The history begins with the place's founding. With `false` it is already old, and people start with families.
    pub founded: bool,
    /// The share of couples who are of one sex.
    pub same_sex: f32,
    /// The share of the children who join a couple that are adopted. Couples of one sex adopt if this is above 0.
    pub adoption: f32,
    /// Whose house, and so whose family name, a child takes.
    pub child_takes: Lineage,
    /// Family names come before given names.
    pub family_name_first: bool,
    /// In place of a family name, people are called after the parent whose house they take. For a daughter, a son and
    /// anyone else: `["PARENTsdottir", "PARENTsson", "PARENTsbur"]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patronymics: Option<[String; 3]>,
    /// The share of people who go by each set of pronouns besides those of their sex: `{ "they/them": "5%" }`. Write a
    /// set of your own in full: `xe/xem/xyr/xyrs/xemself`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub pronouns: IndexMap<String, f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Era {
    /// What it is called: "the Regency".
    pub name: String,
    /// The calendar's year in which it begins.
    pub from: i32,
    /// How a year of it is written, where `YEAR` is the calendar's and `COUNT` counts from the era's first:
    /// "year COUNT of the Regency".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Lineage {
    /// That of whichever parent has fewer living kin, which keeps many houses alive.
    SmallerHouse,
    /// The father's. With this or the next, a couple of one sex gives all its children the same house.
    Father,
    /// The mother's.
    Mother,
}

impl Default for Customs {
    fn default() -> Self {
        Self {
            start_year: None,
            eras: Vec::new(),
            founded: true,
            same_sex: 0.0,
            adoption: 0.0,
            child_takes: Lineage::SmallerHouse,
            family_name_first: false,
            patronymics: None,
            pronouns: IndexMap::new(),
        }
    }
}

impl Customs {
    pub fn are_usual(&self) -> bool {
        *self == Self::default()
    }

    pub fn first_year(&self) -> i32 {
        self.start_year.unwrap_or(if self.founded { 1 } else { OLD_PLACES_YEAR })
    }

    pub fn era(&self, year: i64) -> Option<&Era> {
        self.eras.iter().filter(|era| i64::from(era.from) <= year).max_by_key(|era| era.from)
    }

    /// How `year` is written, unless that is left to the theme.
    pub fn date(&self, year: i64) -> Option<String> {
        let of_era = self.era(year).and_then(|era| {
            let count = year - i64::from(era.from) + 1;
            Some(era.date.as_ref()?.replace("YEAR", &year.to_string()).replace("COUNT", &count.to_string()))
        });
        of_era.or_else(|| self.start_year.map(|_| year.to_string()))
    }

    /// The pronouns that a `draw` from 0 to 1 gives someone, unless they are those of their sex.
    pub fn pronouns_by(&self, mut draw: f32) -> Option<Pronouns> {
        let (set, _) = self.pronouns.iter().find(|(_, share)| {
            draw -= **share;
            draw < 0.0
        })?;
        set.parse().ok()
    }

    pub fn check(&self, faults: &mut Faults) {
        faults.require_range("start_year", self.first_year(), -FURTHEST_YEAR, FURTHEST_YEAR);
        faults.require_range("same_sex", self.same_sex, 0.0, 1.0);
        faults.require_range("adoption", self.adoption, 0.0, 1.0);
        for (index, era) in self.eras.iter().enumerate() {
            if self.eras[..index].iter().any(|earlier| earlier.from == era.from) {
                faults.add(&format!("eras[{index}].from"), "another era begins in this year; change one");
            }
            if era.date.as_ref().is_some_and(|date| !date.contains("YEAR") && !date.contains("COUNT")) {
                faults.add(&format!("eras[{index}].date"), "gives no number; put `YEAR` or `COUNT` in it");
            }
        }
        if self.patronymics.iter().flatten().any(|form| !form.contains("PARENT")) {
            faults.add("patronymics", "names no parent; put `PARENT` in each, as in \"PARENTsson\"");
        }
        for (set, &share) in &self.pronouns {
            let field = format!("pronouns.{set}");
            faults.require_range(&field, share, 0.0, 1.0);
            _ = set.parse::<Pronouns>().map_err(|message| faults.add(&field, message));
        }
        if self.pronouns.values().sum::<f32>() > 1.001 {
            faults.add("pronouns", "these shares add up to more than everyone; lower some");
        }
    }
}
