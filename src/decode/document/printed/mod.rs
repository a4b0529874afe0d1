//! What `oc` and a host's commands print becomes documents, by the forms in `data/printed/`.
//!
//! A document has only the fields that were shown, and keeps its lines as they were printed, so that evidence can quote
//! them and patterns still match them. Under the heading of `oc get nodes`, `n1 NotReady worker 4d v1.27.8` is a `Node`
//! with the condition `Ready=False`.

mod cut;
mod documents;
mod forms;
mod lines;
mod tree;
mod values;

pub use self::{
    cut::{find, length, may_open},
    documents::{IS_OVER, age_of, documents},
    forms::Form,
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{data::PRINTED, model::wanted::Wanted};

    #[test]
    fn each_example_is_of_its_form_and_gives_its_documents() {
        let (mut wanted, mut wrong) = (Wanted::default(), Vec::new());
        PRINTED.forms.iter().for_each(|form| wanted.add(&form.kind, &["status"], true));
        for form in &PRINTED.forms {
            assert!(!form.examples.is_empty(), "{} has no example", form.opens);
            for [text, expected] in &form.examples {
                let found = find(text.as_bytes()).filter(|found| std::ptr::eq(found.written, form));
                let section = found.map(|form| (form, &text.as_bytes()[..length(form, text.as_bytes())]));
                let all = section.map(|(form, text)| documents(form, text, 0, &wanted)).unwrap_or_default();
                let shown: Vec<_> = all.iter().map(|it| format!("{} {}", it.kind, without_nulls(&it.root))).collect();
                if shown.join("\n") != expected.trim() {
                    wrong.push(format!("{text}gives\n{}\n", shown.join("\n")));
                }
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }

    fn without_nulls(node: &crate::model::document::Node) -> String {
        let nulls =
            regex_automata::meta::Regex::new(r"(?:[\w./-]+: null, )+|(?:, )?[\w./-]+: null(?:, [\w./-]+: null)*");
        let text = node.to_string().replace('\n', r"\n");
        nulls.unwrap().split(&text).map(|span| &text[span.range()]).collect()
    }
}
