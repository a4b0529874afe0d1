use super::{Redactor, find::forms};
use crate::data::{OBJECTS, PRIVATE};

/// Made-up values, put together here so that no scanner takes the examples for real ones.
fn fakes() -> [(&'static str, String); 6] {
    [
        ("<SECRET>", ["Not", "Real", "4711x"].concat()),
        ("<NAME>", ["ledger", "box"].concat()),
        ("<CAPITALS>", "NOTREAL4".repeat(2)),
        ("<RANDOM>", "n0TrE4lK3y".repeat(5)),
        ("<SMALL>", "n0tr3al4".repeat(2)),
        ("<DIGITS>", "1234".repeat(3)),
    ]
}

fn filled(example: &str) -> String {
    fakes().iter().fold(example.to_owned(), |text, (mark, fake)| text.replace(mark, fake))
}

fn redacted(text: &str) -> String {
    let (mut redactor, text) = (Redactor::default(), text.to_owned());
    redactor.learn(&text);
    redactor.replacer().replace(&text)
}

fn leaks(text: &str) -> bool {
    let redacted = redacted(text);
    redacted == text || fakes().iter().any(|(_, fake)| redacted.contains(fake))
}

#[test]
fn each_form_finds_its_example_and_not_its_twin() {
    let wrong = forms::FORMS
        .iter()
        .filter(|it| it.values(&filled(&it.form.example)).is_empty() || leaks(&filled(&it.form.example)));
    assert_eq!(wrong.map(|it| &it.form.example).collect::<Vec<_>>(), [""; 0]);
    let twins = PRIVATE.form.iter().map(|form| (&form.twin, redacted(&form.twin)));
    assert_eq!(twins.filter(|(twin, redacted)| *twin != redacted).collect::<Vec<_>>(), []);
}

#[test]
fn a_form_is_found_however_it_is_escaped() {
    let percent = |c: char| if c.is_ascii_alphanumeric() { c.to_string() } else { format!("%{:02X}", c as u32) };
    let json = |text: &str| serde_json::to_string(text).unwrap();
    let mut wrong = Vec::new();
    for example in PRIVATE.form.iter().map(|form| filled(&form.example)) {
        let spellings = [
            json(&example).replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026"),
            json(&json(&example)),
            example.chars().map(percent).collect(),
            example.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;").replace('>', "&gt;"),
            example.replace('"', "”").replace('\'', "’"),
            example.replace('"', "\"\""),
        ];
        // Only the forms of a line's start or end mind the quotes around it.
        let minds_quotes = |text: &String| text.starts_with('"') && leaks(&format!("\"{example}\""));
        wrong.extend(spellings.into_iter().filter(|text| leaks(text) && !minds_quotes(text)));
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn what_a_plain_report_masks_by_its_name_is_hidden_too() {
    let forms = ["start failed: xNAME=<SECRET> now", r#"sent {"xNAME": "<SECRET>"}"#, "run --x-NAME=<SECRET> now"];
    let texts =
        OBJECTS.secrets.key_endings.iter().flat_map(|name| forms.map(|form| filled(&form.replace("NAME", name))));
    assert_eq!(texts.filter(|text| leaks(text)).collect::<Vec<_>>(), [""; 0]);
}
