//! Drafts a pattern from one log line.

use toml::Value;

use crate::{
    decode::line::{decoded::Line, unquote::unquote},
    detect::{root, template},
};

const LONGEST: usize = 200;

/// None if the line has no words to match.
pub fn draft(line: &[u8]) -> Option<String> {
    let plain = Line::decode(line);
    let decoded = unquote(plain.parsed().message);
    let message = String::from_utf8_lossy(&decoded[root::first_line(&decoded)]).into_owned();
    let message = without_keys(&message);
    let message = &message[..message.floor_char_boundary(LONGEST)];

    let (mut fixed, mut done) = (Vec::new(), 0);
    for changing in template::changing_parts(message.as_bytes()) {
        fixed.push(&message[done..changing.start]);
        done = changing.end;
    }
    fixed.push(&message[done..]);
    let has_words = |part: &&str| part.chars().any(char::is_alphabetic);
    let fixed = &fixed[fixed.iter().position(has_words)?..=fixed.iter().rposition(has_words)?];
    let escaped: Vec<String> = fixed.iter().map(|part| regex_syntax::escape(part).replace(r"\-", "-")).collect();
    let regex = escaped.join(r"\S+");

    let quoted = |text: &str| Value::from(text.trim()).to_string();
    let title: String = fixed.join("…").replace(['{', '}'], "").chars().take(70).collect();
    Some(format!(
        "title = {title}\n\
         kind = \"fault\"\n\
         severity = \"error\"\n\
         cause = \"TODO: why this happens, in a sentence or two.\"\n\
         confirm = []\n\
         remediation = [\"TODO: what to do.\"]\n\
         sources = []\n\n\
         [[match]]\n\
         regex = {regex}\n\n\
         [examples]\n\
         match = [{example}]\n\
         near_miss = []\n",
        title = quoted(&title),
        regex = quoted(&regex),
        example = quoted(&String::from_utf8_lossy(line)),
    ))
}

/// A structured record's `msg`, since its level and further keys come and go.
fn without_keys(message: &str) -> &str {
    let value = ["msg=\"", "\"msg\":\""].iter().find_map(|key| message.split_once(key)).map(|(_, value)| value);
    value.map_or(message, |value| value.split("\",\"").next().unwrap_or(value).trim_end_matches(['"', '}']))
}
