//! Finds the certificates in a file: in PEM, or in base64 once more, as a kubeconfig holds them.
//!
//! It looks at nothing else, so a key beside a certificate, and damage around it, make no difference.

use std::sync::LazyLock;

use base64::{Engine, prelude::BASE64_STANDARD};
use x509_cert::{
    Certificate,
    der::Decode,
    ext::pkix::{BasicConstraints, SubjectAltName, name::GeneralName},
    time::Time,
};

use super::lines::Lines;
use crate::{
    data::regex,
    model::{
        document::{Node, Value},
        regex::Regex,
    },
};

/// A block that sos has masked holds no base64, and is passed over.
const BLOCK: &str = r"-----BEGIN CERTIFICATE-----\s*([A-Za-z0-9+/][A-Za-z0-9+/=\s]*)";
/// The base64 is that of `-----BEGIN`.
const EMBEDDED: &str = r#"(?m)^[^#\n]*certificate[a-z-]*-data"?: *["']?(LS0tLS1CRUdJTi[A-Za-z0-9+/=]*)"#;

/// A map for each certificate, and the line of the first that cannot be read.
pub fn parse(text: &str) -> (Vec<Node>, Option<(usize, String)>) {
    static REGEXES: LazyLock<[Regex; 2]> = LazyLock::new(|| [BLOCK, EMBEDDED].map(regex::compile));
    let ([block, embedded], lines) = (&*REGEXES, Lines::of(text));
    let mut found: Vec<(usize, Option<Vec<u8>>)> = decoded(block, text.as_bytes());
    for (at, pem) in decoded(embedded, text.as_bytes()) {
        let blocks = pem.map_or_else(|| vec![(0, None)], |pem| decoded(block, &pem));
        found.extend(blocks.into_iter().map(|(_, der)| (at, der)));
    }
    let (mut roots, mut damage) = (Vec::new(), None);
    for (at, der) in found {
        match der.and_then(|der| Certificate::from_der(&der).ok()) {
            Some(certificate) => roots.push(fields(&certificate, lines.at(at))),
            None => damage = damage.or(Some((lines.at(at) as usize, "a broken certificate".into()))),
        }
    }
    (roots, damage)
}

/// Where each match starts, and what the base64 in its capture stands for.
fn decoded(regex: &Regex, text: &[u8]) -> Vec<(usize, Option<Vec<u8>>)> {
    let matches = regex.captures_iter(text).filter_map(|found| Some((found.get_match()?.start(), found.get_group(1)?)));
    let solid = |text: &[u8]| text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>();
    matches.map(|(at, span)| (at, BASE64_STANDARD.decode(solid(&text[span.range()])).ok())).collect()
}

fn fields(certificate: &Certificate, line: u32) -> Node {
    let (signed, node) = (certificate.tbs_certificate(), |value| Node { line, value });
    let text = |text: String| Value::Text(text.into());
    let time = |time: Time| text(time.to_date_time().to_string());
    let is_authority = signed.get_extension::<BasicConstraints>().ok().flatten().is_some_and(|(_, it)| it.ca);
    let alternatives = signed.get_extension::<SubjectAltName>().ok().flatten().map_or_else(Vec::new, |(_, it)| it.0);
    let names = alternatives.iter().filter_map(|name| match name {
        GeneralName::DnsName(name) => Some(name.to_string()),
        GeneralName::IpAddress(octets) => {
            let short = <[u8; 4]>::try_from(octets.as_bytes()).map(std::net::IpAddr::from);
            short.or(<[u8; 16]>::try_from(octets.as_bytes()).map(Into::into)).ok().map(|it| it.to_string())
        }
        _ => None,
    });
    let members = [
        ("subject", text(signed.subject().to_string())),
        ("issuer", text(signed.issuer().to_string())),
        ("notBefore", time(signed.validity().not_before)),
        ("notAfter", time(signed.validity().not_after)),
        ("isAuthority", Value::Bool(is_authority)),
        ("names", Value::List(names.map(|name| node(text(name))).collect())),
        ("signatureAlgorithm", text(certificate.signature_algorithm().oid.to_string())),
    ];
    node(Value::Map(members.into_iter().map(|(key, value)| (key.into(), node(value))).collect()))
}
