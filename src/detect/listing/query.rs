//! Which records are asked for.

use regex_automata::meta::Regex;

use crate::{
    catalogue::{
        Catalogue,
        load::{
            entry::CatalogueEntry,
            regex::{REGEX_SIZE, parse_regex},
        },
    },
    detect::{hits::Hit, matches::RuleMatch},
    model::{
        glob::{self, Glob},
        id::PatternId,
        place::Place,
        record::Level,
        stamp::{self, Clock, Stamp},
    },
    report::Unexplained,
};

/// No zone is further from UTC, in seconds.
const WIDEST_ZONE: i64 = 15 * 3600;

/// A record is asked for if it passes every test that is set.
#[derive(Debug, Default)]
pub struct Query {
    pub findings: Option<Findings>,
    pub grep: Option<Grep>,
    /// A rule of the catalogue matches wherever `grep` does, so no other line need be read.
    pub is_grep_a_rule: bool,
    pub level: Level,
    pub programs: Vec<Glob>,
    pub namespaces: Vec<Glob>,
    pub since: Option<i64>,
    pub until: Option<i64>,
    /// The offset that the user gave as the zone, which alone may be of odd minutes; or 0.
    pub given_offset: i64,
    /// How many lines on each side of a record are listed with it.
    pub context: u32,
}

/// Findings and groups of unexplained errors, by their ids.
#[derive(Debug)]
pub struct Findings {
    /// In order.
    patterns: Vec<PatternId>,
    /// The globs that may name unexplained errors.
    errors: Vec<Glob>,
}

impl Findings {
    /// Those whose id, or former id, one of the globs matches.
    pub fn new(globs: &[Glob], catalogue: &Catalogue) -> Self {
        let named = PatternId::each(&catalogue.entries)
            .filter(|(_, entry)| entry.names().any(|id| glob::any_matches(globs, id)));
        let may_name_errors = |glob: &&Glob| {
            let fixed = glob.as_str().split(['*', '?']).next().unwrap_or_default();
            fixed.starts_with(Unexplained::ID_PREFIX)
                || Unexplained::ID_PREFIX.starts_with(fixed) && fixed != glob.as_str()
        };
        Self {
            patterns: named.map(|(pattern, _)| pattern).collect(),
            errors: globs.iter().filter(may_name_errors).cloned().collect(),
        }
    }

    /// Whether no finding of any case could have such an id.
    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty() && self.errors.is_empty()
    }

    /// Whether the match would count towards one of them.
    pub fn include(&self, matched: &RuleMatch) -> bool {
        match matched.rule {
            Some(_) => matched.pattern.is_some_and(|pattern| self.patterns.binary_search(&pattern).is_ok()),
            None => !self.errors.is_empty() && glob::any_matches(&self.errors, &Unexplained::id_of(&matched.key)),
        }
    }
}

/// What `--grep` looks for.
#[derive(Debug)]
pub struct Grep {
    source: String,
    regex: Regex,
}

impl Grep {
    /// Compiles a regex that is written as a pattern's is.
    pub fn new(source: &str) -> Result<Self, String> {
        let built = Regex::builder().configure(Regex::config().utf8_empty(false)).build_from_hir(&parse_regex(source)?);
        Ok(Self { source: source.into(), regex: built.map_err(|error| error.to_string())? })
    }

    /// Where it first matches, in whole characters.
    pub fn find(&self, text: &str) -> Option<[usize; 2]> {
        self.regex
            .find(text)
            .map(|found| [text.floor_char_boundary(found.start()), text.ceil_char_boundary(found.end())])
    }

    /// A pattern with which the fast route finds its lines. None if a pattern may not have such a regex.
    pub fn as_pattern(&self) -> Option<CatalogueEntry> {
        let regex = toml::Value::from(self.source.as_str());
        let source = format!(
            "title = ''\nkind = 'fault'\nseverity = 'info'\ncause = ''\nremediation = []\n[[match]]\nregex = {regex}"
        );
        CatalogueEntry::parse("grep".into(), "grep".as_ref(), &source, REGEX_SIZE).ok()
    }
}

impl Query {
    /// Whether every record that is asked for has a hit.
    pub fn goes_by_hits(&self) -> bool {
        self.findings.is_some() || self.is_grep_a_rule || self.level >= Level::Error
    }

    /// Whether the hit's line may hold a record that is asked for.
    pub fn may_want(&self, hit: &Hit) -> bool {
        let mut matches = hit.matches.iter().flat_map(|it| it.rules.iter().chain(&it.error));
        match &self.findings {
            Some(findings) => matches.any(|matched| findings.include(matched)),
            // Rules are not shown what a task's result echoes.
            None if self.is_grep_a_rule => hit.has_rules() || hit.mark().is_some(),
            None => hit.matches.is_some(),
        }
    }

    /// Whether a file whose path tells this much may hold any.
    pub fn may_be_in(&self, place: &Place) -> bool {
        let allows = |globs: &[Glob], name: &str| globs.is_empty() || name.is_empty() || glob::any_matches(globs, name);
        allows(&self.namespaces, &place.namespace) && allows(&self.programs, &place.container)
    }

    /// Whether the time may be in the window, in any zone and year.
    pub fn may_be_at(&self, stamp: Stamp) -> bool {
        let (since, until) = (self.since.unwrap_or(i64::MIN / 4), self.until.unwrap_or(i64::MAX / 4));
        let (earliest, span) = (since - WIDEST_ZONE, until - since + 2 * WIDEST_ZONE);
        match stamp.clock {
            Clock::None => true,
            Clock::Utc => (since..=until).contains(&stamp.seconds),
            _ if (stamp.seconds - self.given_offset - since).rem_euclid(stamp::QUARTER) > until - since => false,
            Clock::Local => (0..=span).contains(&(stamp.seconds - earliest)),
            // A year with no leap day is a day shorter than the one that yearless times count in.
            Clock::Yearless => {
                span >= stamp::LEAP_YEAR
                    || (stamp.seconds - stamp::without_year(earliest)).rem_euclid(stamp::LEAP_YEAR) <= span + stamp::DAY
            }
        }
    }

    /// Whether a program, or the unit that runs it, is asked for.
    pub fn wants_program(&self, program: &str, unit: &str) -> bool {
        let names = [program, unit, unit.trim_end_matches(".service")];
        self.programs.is_empty() || names.iter().any(|name| !name.is_empty() && glob::any_matches(&self.programs, name))
    }
}
