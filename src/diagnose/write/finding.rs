//! Writes a draft out as a finding.

use super::{advice, evidence, reason, root, search, timeline};
use crate::{
    catalogue::{
        compiled::variant::Variants,
        language::{pattern::Variant, wording::Wording},
        load::entry::CatalogueEntry,
    },
    data::schema::advice::Platform,
    diagnose::judge::instance::{DraftFinding, Instance},
    model::{id::PatternId, stamp::moment, text::named},
    report::{self, Bug, Finding, State},
    resolve::{
        case::Case,
        quote,
        series::{End, PlacedSeries},
    },
};

const MAX_INSTANCES: usize = 100;
const MAX_HOSTS: usize = 50;
const MAX_EVIDENCE: usize = 8;
const MAX_REASONS: usize = 4;

/// The finding, with its steps fitted to the platform.
pub fn write(case: &Case, draft: &DraftFinding, platform: Platform) -> Finding {
    let (entry, lead) = (&case.catalogue.entries[draft.pattern], &draft.instances[0]);
    let (pattern, instances) = (&entry.pattern, &draft.instances);
    let id = |pattern: Option<PatternId>| pattern.map(|pattern| case.catalogue.entries[pattern].id.clone());
    let variants = Variants::of(pattern);
    let title = |instance: &Instance| {
        let (wording, variant) = wording(case, entry, &variants, instance.lead());
        wording.prose(variant.and_then(|it| it.title.as_ref()).unwrap_or(&pattern.title))
    };
    let titles: Vec<String> = instances.iter().map(title).collect();
    // What is over, harmless or put down to another finding does not share the title of what alarms.
    let is_elsewhere = |it: &Instance| it.is_alarm && it.cause.is_some() && lead.cause.is_none();
    let is_as_pressing = |it: &Instance| {
        (it.is_alarm, it.state == State::Past) == (lead.is_alarm, lead.state == State::Past) && !is_elsewhere(it)
    };
    let pressing = instances.iter().zip(&titles).filter(|(it, _)| is_as_pressing(it)).map(|(_, title)| title.as_str());
    let (wording, variant) = wording(case, entry, &variants, lead.lead());
    let worst = instances.iter().rev().max_by_key(|instance| (instance.is_alarm, instance.state)).unwrap_or(lead);

    let mut hosts = Vec::new();
    for host in instances.iter().filter_map(|instance| named(&instance.lead().place().host)) {
        if hosts.len() < MAX_HOSTS && !hosts.contains(&host) {
            hosts.push(host);
        }
    }
    // A failure that Ansible excused is no evidence for one that it did not.
    let is_excused =
        |it: &&Instance| worst.state != State::Past && it.state == State::Past && it.lead().attempt.is_some();
    let shown = || instances.iter().filter(|instance| !is_excused(instance));
    // One series of each instance before the second of any, so that the evidence covers them.
    let leads = shown().map(Instance::lead);
    let series: Vec<&PlacedSeries> =
        leads.chain(shown().flat_map(|instance| instance.series[1..].iter().copied())).collect();
    let bugs = pattern.bugs.iter().zip(&lead.assessment.verdicts).map(|(bug, &verdict)| Bug::new(bug, verdict));
    let reasons = reason::of_each(case, &instances[..instances.len().min(MAX_INSTANCES)]);
    let listed = instances.iter().zip(&titles).zip(&reasons).enumerate().map(|(at, ((instance, title), reason))| {
        report::Instance {
            key: instance.key(),
            title: title.clone(),
            host: named(&instance.lead().place().host),
            state: instance.state,
            state_reason: instance.state_reason.clone(),
            alarm: instance.is_alarm,
            caused_by: id(instance.cause),
            root: reason.as_ref().map(|it| it.root.clone()),
            count: instance.distinct.count,
            first: instance.first().map(moment),
            last: instance.last().map(moment),
            timeline: timeline::of_instance(instances, at),
        }
    });
    let first_reason = reasons.iter().flatten().next();
    let root = root::of_finding(case, pattern, lead, first_reason);
    let last_words = reasons.iter().flatten().take(MAX_REASONS).map(|it| it.evidence.clone());
    let mut evidence: Vec<_> = last_words.chain(evidence::choose(case, &series, MAX_EVIDENCE)).collect();
    let mut proofs = evidence::proofs(case, draft.pattern, &lead.series);
    proofs.retain(|proof| !evidence.contains(proof));
    // Right below the first record, where even a short report shows them.
    evidence.splice(1..1, proofs);
    let unexplained_root = root.text.as_ref().filter(|_| root.is_unexplained && variant.is_none());
    let is_usual = root.is_deeper && variant.is_none() && !pattern.fallback;
    let confirm = variant.and_then(|it| it.confirm.as_ref()).unwrap_or(&pattern.confirm);
    let mut finding = Finding {
        id: entry.id.clone(),
        title: report::titles::merged(pressing),
        cause: wording.prose(variant.map_or(&pattern.cause, |it| &it.cause)),
        cause_is_usual: is_usual,
        search: unexplained_root.map(|root| search::words(root, &evidence[0])).filter(|words| !words.is_empty()),
        root: root.text,
        confirm: confirm.iter().map(|command| wording.command(command)).collect(),
        workaround: wording.steps(&pattern.workaround),
        remediation: wording.steps(variant.and_then(|it| it.remediation.as_ref()).unwrap_or(&pattern.remediation)),
        sources: pattern.sources.clone(),
        kind: lead.kind,
        severity: lead.severity,
        confidence: lead.assessment.confidence,
        confidence_reason: if is_usual { root::DEEPER.into() } else { lead.assessment.reason.clone() },
        state: worst.state,
        state_reason: worst.state_reason.clone(),
        alarm: draft.is_alarm(),
        routine: pattern.routine && lead.is_routine && !lead.is_alarm,
        suppressed_by: draft.suppressed_by.map(str::to_owned),
        caused_by: id(draft.cause),
        bugs: bugs.collect(),
        count: instances.iter().map(|instance| instance.distinct.count).sum(),
        count_exact: instances.iter().all(|instance| instance.distinct.is_exact),
        first: instances.iter().filter_map(Instance::first).min().map(moment),
        last: instances.iter().filter_map(Instance::last).max().map(moment),
        instances: listed.collect(),
        instances_total: instances.len() as u64,
        evidence,
        timeline: timeline::of_finding(instances, &hosts),
        hosts,
        seen_in: Vec::new(),
    };
    advice::fit(&mut finding, platform, lead.lead());
    finding
}

fn wording<'a>(
    case: &Case,
    entry: &'a CatalogueEntry,
    variants: &Variants<'a>,
    placed: &'a PlacedSeries,
) -> (Wording<'a>, Option<&'a Variant>) {
    let place = placed.place();
    let object = place.object.rsplit('/').next().unwrap_or_default();
    let places =
        [&place.host, &place.namespace, &place.pod, &place.container, object, placed.task(), &placed.tallied.program];
    let message = quote::decoded(case, placed.sample(End::First));
    let captures = placed.tallied.rule.map(|rule| case.catalogue.captures(rule, &message)).unwrap_or_default();
    let captures = [captures, placed.tallied.captures.clone()].concat();
    let variant = variants.choose(&captures, &message);
    (Wording { entry, captures, places }, variant)
}
