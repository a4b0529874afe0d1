//! Finds IP and MAC addresses, and host names that spell an address.

use std::{
    net::{Ipv4Addr, Ipv6Addr},
    ops::Range,
    sync::LazyLock,
};

use super::spans::{escape_length, groups, stands_alone};
use crate::{
    data::regex::compile,
    model::regex::Regex,
    redact::found::{Found, Private},
};

static DOTTED: LazyLock<Regex> = LazyLock::new(|| compile(r"[0-9A-Za-z]+(?:\.[0-9]+){3,}"));
static DASHED: LazyLock<Regex> = LazyLock::new(|| compile(r"(?i)(?:ip-|ec2-|host-)?[0-9]{1,3}(?:-[0-9]{1,3}){3}"));
static COLONS: LazyLock<Regex> = LazyLock::new(|| compile(r"[0-9A-Za-z]*(?::[0-9A-Fa-f]*){2,}(?:(?:\.[0-9]+){3})?"));
static MAC: LazyLock<Regex> =
    LazyLock::new(|| compile(r"(?i)[0-9a-f]{2}(?:(?::[0-9a-f]{2}){5,}|(?:-[0-9a-f]{2}){5,})\b"));
/// Every cloud's metadata service.
const METADATA: Ipv4Addr = Ipv4Addr::new(169, 254, 169, 254);

/// Each address in the text, in no order.
pub fn find(text: &str) -> Vec<Found> {
    let mac = |at: Range<usize>| Found { what: Private::Mac(text[at.clone()].to_lowercase().replace('-', ":")), at };
    let mut found: Vec<_> = groups(&MAC, text).map(mac).collect();
    found.extend(groups(&COLONS, text).filter_map(|at| ipv6(text, at)));
    found.extend(groups(&DOTTED, text).filter_map(|at| ipv4(text, at)));
    found.extend(dashed(text).map(|at| Found { what: Private::Host(text[at.clone()].to_lowercase()), at }));
    found
}

/// Names such as `ip-10-0-1-2`, and the `10-0-1-2` of a pod's DNS name.
pub fn dashed(text: &str) -> impl Iterator<Item = Range<usize>> {
    groups(&DASHED, text).filter(|at| {
        let name = &text[at.clone()];
        let is_internal = |address: Ipv4Addr| address.is_private() && !text[..at.start].ends_with(char::is_numeric);
        !name.starts_with(char::is_numeric)
            || stands_alone(text, at) && name.replace('-', ".").parse().is_ok_and(is_internal)
    })
}

fn ipv4(text: &str, run: Range<usize>) -> Option<Found> {
    let start = run.start + escape_length(text, run.start);
    let first = text[start..run.end].split('.').next()?;
    // In `eth0.10.0.0.1` the address starts after the dot, and in `addr10.0.0.1` after the letters.
    let starts = [start + first.trim_end_matches(|c: char| c.is_ascii_digit()).len(), start + first.len() + 1];
    let is_word = !first.starts_with(|c: char| c.is_ascii_digit());
    let order = if is_word { [starts[1], starts[0]] } else { starts };
    order.into_iter().find_map(|start| {
        let octets: Vec<_> = text[start..run.end].split('.').take(4).collect();
        let at = start..start + octets.join(".").len();
        let address: Ipv4Addr = text[at.clone()].parse().ok()?;
        let is_anyones = address.is_loopback() || matches!(address.octets()[0], 0 | 255) || address == METADATA;
        (!is_anyones && (address.is_private() || !is_version(text, &at)))
            .then(|| Found { at, what: Private::Ipv4(address.to_string()) })
    })
}

/// Four numbers are a version after `v` or `version`, and in a package's name.
fn is_version(text: &str, at: &Range<usize>) -> bool {
    let before = text[..at.start].trim_end_matches([' ', '=', ':', '"']).to_ascii_lowercase();
    let rest = text[at.end..].trim_start_matches(|c: char| c.is_ascii_digit() || ".-".contains(c));
    let is_release = |tag: &&str| rest.strip_prefix(*tag).is_some_and(|it| it.starts_with(char::is_numeric));
    text[..at.start].ends_with('v') || before.ends_with("version") || ["el", "fc", "rhaos"].iter().any(is_release)
}

fn ipv6(text: &str, run: Range<usize>) -> Option<Found> {
    // The run may take in a label and its colon before the address, and a port or a colon after it.
    let (first_colon, last_colon) = (text[run.clone()].find(':')?, text[run.clone()].rfind(':')?);
    let starts = [run.start + escape_length(text, run.start), run.start + first_colon + 1];
    let mut candidates = starts.into_iter().flat_map(|start| [start..run.end, start..run.start + last_colon]);
    let (at, address) = candidates.find_map(|at| Some((at.clone(), text.get(at)?.parse::<Ipv6Addr>().ok()?)))?;
    // `Face::add` is a path in C++ or Rust.
    let is_address = text[at.clone()].contains(|c: char| c.is_ascii_digit()) && stands_alone(text, &at);
    let is_anyones = address.is_loopback() || address.is_unspecified() || address.to_ipv4_mapped().is_some();
    (is_address && !is_anyones).then(|| Found { at, what: Private::Ipv6(address.to_string()) })
}
