//! Follows the banners between which a dump prints each container's log.

use crate::{
    aggregate::{
        located::LocatedHit,
        tally::{Sample, Section, Stream},
    },
    catalogue::{Catalogue, Purpose},
    data::schema::facts::FactRule,
    detect::{hits::part, matches::RuleMatch},
    model::{id::RuleId, place::Place, text::captured},
};

/// Opens or closes a section, if the rule is for a banner.
pub fn follow(catalogue: &Catalogue, stream: &mut Stream, matched: &RuleMatch, located: &LocatedHit) {
    let Some(rule) = matched.rule.filter(|_| matched.pattern.is_none()) else { return };

    let Purpose::FactRule { tells: tells @ (FactRule::SectionStart | FactRule::SectionEnd), .. } =
        catalogue.rules[rule].purpose
    else {
        return;
    };
    if let Some(section) = stream.passage.section.take() {
        let section = &mut stream.sections[section as usize];
        // Blank lines before a banner do not show that the container logged on.
        let [above, _] = located.hit.context(located.bytes);
        let blank = above.iter().rev().take_while(|line| line.trim().is_empty()).count() as u64;
        section.last_line = Some(located.line.saturating_sub(1 + blank));
        section.ending = above_banner(catalogue, rule, located);
    }
    if matches!(tells, FactRule::SectionStart) {
        let captures = catalogue.captures(rule, part(located.bytes, &located.hit.text));
        let [container, namespace, pod, run] = ["container", "namespace", "pod", "run"]
            .map(|name| captured(&captures, name).unwrap_or_default().to_owned());
        let place = Place { namespace, pod, container, ..Place::default() };
        stream.passage.section = u32::try_from(stream.sections.len()).ok();
        stream.sections.push(Section { place, run, last_line: None, ending: None });
    }
}

/// The last line of the log that a banner closes. One with no newline shares the banner's line.
fn above_banner(catalogue: &Catalogue, rule: RuleId, located: &LocatedHit) -> Option<Sample> {
    let own = part(located.bytes, &located.hit.text);
    let (before, banner) = own.split_at(catalogue.find(rule, own)?.start);
    let [above, _] = located.hit.context(located.bytes);
    let lines = [before].into_iter().chain(above.iter().rev().map(String::as_bytes)).zip((0..=located.line).rev());
    let mut lines = lines.take_while(|(text, _)| text.first() != banner.first());
    let (text, line) = lines.find(|(text, _)| !text.trim_ascii().is_empty())?;
    Some(Sample { line, text: text.into(), ..Sample::default() })
}
