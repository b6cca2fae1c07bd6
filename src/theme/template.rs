//! The phrase language of themes. `docs/themes.md` describes it for writers.

use crate::english;
use crate::input::unknown;

const MAX_NESTING: usize = 16;

/// What can follow a dot. Those ending in `:` take an argument. `docs/themes.md` says what each means, and each has an
/// arm in `story/wording/value/`, without which it would lead nowhere.
const STEPS: &str = "subject object indirect other cause also about root effect: then: next: before: after: place at \
    item house against detail motive action is: lot: secret hidden authored knower name during season year day age age-of: ago \
    gap steps until: unborn told fresh alive here temper voice full given they them their theirs themself birth death \
    mother father spouse wedding marriages children living-children first: last: count: first-got: last-got: \
    count-got: from: to: with: count-from: count-to: met kin kin-of: relation knows: latest holder whose next th times \
    span digits in: was: rank group subject-in: object-in: ended era player";
/// The steps whose argument is a role. The others take a kind of event, except `lot:`, which takes a number.
pub(crate) const ROLE_STEPS: [&str; 6] = ["until:", "age-of:", "before:", "after:", "kin-of:", "knows:"];
/// The steps that ask how the story is being told, and say nothing of the history.
const TELLING_STEPS: [&str; 7] = ["gap", "steps", "told", "fresh", "met", "voice", "lot:"];

/// Short for `self.they` and so on.
pub(crate) const PRONOUNS: [&str; 5] = ["they", "them", "their", "theirs", "themself"];

/// A role and the steps from it, such as `deed.cause.subject`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Path {
    pub role: String,
    /// Each step's name and argument.
    pub steps: Vec<(String, String)>,
}

impl Path {
    /// Whether a guard on it checks something in the log.
    pub fn is_of_history(&self) -> bool {
        self.role != "room" && !self.steps.iter().any(|(step, _)| TELLING_STEPS.contains(&step.as_str()))
    }
}

/// What a guard requires of the value at its path.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    Exists,
    Less(i64),
    More(i64),
    /// Equal to any of these: a path if it starts with a role, and otherwise a symbol or number.
    Equals(Vec<(String, Option<Path>)>),
}

/// One element of a template.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Node {
    Text(String),
    /// `*keeps`: a verb that agrees with the last subject.
    Verb(String),
    /// `[one|another]`
    Choice(Vec<Template>),
    /// `{deed.place}`
    Slot(Path),
    /// `{@phrase}` or `{deed@phrase}`
    Call(Option<Path>, String),
    /// `{foe:woman|man|one}`
    Gendered(Path, [String; 3]),
    /// `{?deed.secret}`, or with `!`, its opposite.
    Guard(bool, Path, Test),
    /// `{?else}`: only when no other choice can be said.
    Else,
    /// `{+proud}`: notes that this choice was taken.
    Mark(String),
    /// `{?+proud}`, or with `!`, its opposite.
    Marked(bool, String),
}

impl Node {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Slot(path) | Self::Call(Some(path), _) | Self::Gendered(path, _) | Self::Guard(_, path, _) => {
                Some(path)
            }
            _ => None,
        }
    }
}

/// A parsed piece of a theme's wording: text, slots, guards and choices.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Template {
    /// Unique in its theme, so that uses can be counted.
    pub id: u32,
    /// A hash of its source text, so it is the same wherever the template stands.
    pub digest: u64,
    pub nodes: Vec<Node>,
}

impl Template {
    /// Parses `text`, numbering it and each choice in it from `next_id`.
    pub fn parse(text: &str, next_id: &mut u32) -> Result<Self, String> {
        let mut parser = Parser { rest: text, next_id };
        let template = parser.sequence(0)?;
        match parser.rest.chars().next() {
            None => Ok(template),
            Some(stray) => Err(format!(
                "`{stray}` stands outside any `[ ]`; add the `[`, or write `\\\\{stray}` for the sign itself"
            )),
        }
    }

    /// Every node, those inside choices too.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Node)) {
        for node in &self.nodes {
            visitor(node);
            if let Node::Choice(options) = node {
                options.iter().for_each(|option| option.visit(visitor));
            }
        }
    }

    /// How many texts a template of words and choices alone stands for.
    pub fn spellings(&self) -> u64 {
        let ways = |node: &Node| match node {
            Node::Choice(options) => options.iter().map(Self::spellings).fold(0, u64::saturating_add),
            _ => 1,
        };
        self.nodes.iter().map(ways).fold(1, u64::saturating_mul)
    }

    /// The text numbered `index` among its `spellings`.
    pub fn spelling(&self, mut index: u64) -> String {
        let mut text = String::new();
        for node in &self.nodes {
            match node {
                Node::Text(words) | Node::Verb(words) => text.push_str(words),
                Node::Choice(options) => {
                    let count = options.len() as u64;
                    let option = &options[(index % count) as usize];
                    text.push_str(&option.spelling(index / count));
                    index /= count.saturating_mul(option.spellings());
                }
                _ => {}
            }
        }
        text
    }
}

struct Parser<'a> {
    rest: &'a str,
    next_id: &'a mut u32,
}

impl Parser<'_> {
    /// Reads up to the `|` or `]` that ends it.
    fn sequence(&mut self, depth: usize) -> Result<Template, String> {
        if depth > MAX_NESTING {
            return Err(format!("choices are nested more than {MAX_NESTING} deep; move some into a phrase"));
        }
        let (start, mut template) = (self.rest, Template { id: *self.next_id, ..Template::default() });
        *self.next_id += 1;
        while let Some(first) = self.rest.chars().next().filter(|first| !matches!(first, '|' | ']')) {
            self.rest = &self.rest[first.len_utf8()..];
            let node = match first {
                '[' => self.choice(depth)?,
                '{' => {
                    let (inside, rest) = self.rest.split_once('}').ok_or("a `{` is never closed; add the `}`")?;
                    self.rest = rest;
                    slot(inside.trim())?
                }
                '}' => return Err("a `}` has no `{`; remove it, or write `\\\\}` for the sign itself".to_owned()),
                '*' => {
                    let end = self.rest.len() - self.rest.trim_start_matches(english::is_in_word).len();
                    let verb = self.rest[..end].to_owned();
                    self.rest = &self.rest[end..];
                    Node::Verb(verb)
                }
                _ => {
                    let escaped = self.rest.chars().next().filter(|_| first == '\\');
                    self.rest = &self.rest[escaped.map_or(0, char::len_utf8)..];
                    let letter = escaped.unwrap_or(first);
                    if let Some(Node::Text(text)) = template.nodes.last_mut() {
                        text.push(letter);
                        continue;
                    }
                    Node::Text(letter.into())
                }
            };
            template.nodes.push(node);
        }
        template.digest = crate::random::derive(0, &start[..start.len() - self.rest.len()], 0);
        Ok(template)
    }

    fn choice(&mut self, depth: usize) -> Result<Node, String> {
        let mut options = Vec::new();
        loop {
            options.push(self.sequence(depth + 1)?);
            let (end, rest) = self.rest.split_at_checked(1).ok_or("a `[` is never closed; add the `]`")?;
            self.rest = rest;
            if end == "]" {
                return Ok(Node::Choice(options));
            }
        }
    }
}

fn slot(inside: &str) -> Result<Node, String> {
    if let Some(guard) = inside.strip_prefix('?') {
        return self::guard(guard);
    }
    if let Some(mark) = inside.strip_prefix('+') {
        return Ok(Node::Mark(mark.trim().to_owned()));
    }
    if let Some((argument, phrase)) = inside.split_once('@') {
        let argument = (!argument.trim().is_empty()).then(|| path(argument)).transpose()?;
        return Ok(Node::Call(argument, phrase.trim().to_owned()));
    }
    if let Some((who, words)) = inside.rsplit_once(':').filter(|(_, words)| words.contains('|')) {
        let words: Vec<_> = words.split('|').map(str::to_owned).collect();
        let wanted = |_| format!("`{{{inside}}}` needs three words, for she, he and they: `{{foe:woman|man|one}}`");
        return Ok(Node::Gendered(path(who)?, words.try_into().map_err(wanted)?));
    }
    path(inside).map(Node::Slot)
}

fn guard(text: &str) -> Result<Node, String> {
    if text == "else" {
        return Ok(Node::Else);
    }
    let (wanted, text) = text.strip_prefix('!').map_or((true, text), |rest| (false, rest));
    if let Some(mark) = text.strip_prefix('+') {
        return Ok(Node::Marked(wanted, mark.trim().to_owned()));
    }
    let Some(at) = text.find(['<', '>', '=']) else { return Ok(Node::Guard(wanted, path(text)?, Test::Exists)) };
    let right = text[at + 1..].trim();
    let number = || right.parse().map_err(|_| format!("`{right}` in `{{?{text}}}` should be a whole number"));
    let test = match &text[at..=at] {
        "<" => Test::Less(number()?),
        ">" => Test::More(number()?),
        _ => Test::Equals(right.split('|').map(|word| (word.trim().to_owned(), path(word).ok())).collect()),
    };
    Ok(Node::Guard(wanted, path(&text[..at])?, test))
}

fn path(text: &str) -> Result<Path, String> {
    let text = text.trim();
    let mut words = text.split('.');
    let role = words.next().filter(|role| !role.is_empty()).ok_or("a slot is empty; name a role, as in `{self}`")?;
    let (role, pronoun) = if PRONOUNS.contains(&role) { ("self", Some(role)) } else { (role, None) };
    let step = |word: &str| {
        let end = word.find(':').map_or(word.len(), |colon| colon + 1);
        if !STEPS.split(' ').any(|known| known == &word[..end]) {
            return Err(format!("in `{{{text}}}`: {}", unknown("step", &word[..end], STEPS.split(' '))));
        }
        Ok((word[..end].to_owned(), word[end..].to_owned()))
    };
    Ok(Path { role: role.to_owned(), steps: pronoun.into_iter().chain(words).map(step).collect::<Result<_, _>>()? })
}
