//! `explain` and `patterns list|check|test|new|export`.

use crate::support::{Ran, dejabug, finding, matching, pattern_file, write};

fn on_folder(args: &[&str], patterns: &[(&str, String)]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    for (id, rest) in patterns {
        write(folder.path(), &format!("{id}.toml"), pattern_file(rest));
    }
    dejabug(&[args, &["--no-builtin", "--patterns", folder.path().to_str().unwrap()]].concat(), "")
}

#[test]
fn explain_takes_an_id_or_a_bug() {
    for name in ["mco/logger-journald", "1913582", "rhbz#1913582"] {
        let ran = dejabug(&["explain", name], "");
        assert!(ran.exit == 0 && ran.out.contains("RHSA-2020:5633") && ran.out.contains("Sources"), "{}", ran.out);
    }
}

#[test]
fn explain_suggests_near_names() {
    let ran = dejabug(&["explain", "mco/loger-journal"], "");
    assert!(ran.exit == 2 && ran.err.contains("did you mean mco/logger-journald"), "{}", ran.err);
}

#[test]
fn list_narrows_by_a_word() {
    let patterns = [("a/jam", matching("the Gadget has jammed")), ("a/leak", matching("the pipe has leaked"))];
    assert_eq!(on_folder(&["patterns", "list"], &patterns).out.lines().count(), 2);
    assert_eq!(on_folder(&["patterns", "list", "gadget"], &patterns).out, "a/jam  fault  Probe\n");
}

#[test]
fn check_names_each_problem_with_its_line() {
    let ran = on_folder(
        &["patterns", "check"],
        &[
            ("a/one", format!("explains = ['a/two']\nrefines = ['a/thre']\n{}", matching("the gadget has jammed"))),
            ("a/two", format!("explains = ['a/one']\n{}", matching("the gadget has jammed"))),
            ("a/three", matching("jammed")),
        ],
    );
    assert_eq!(ran.exit, 1);
    for expected in [
        "broken link",
        "one.toml:7",
        "did you mean a/three",
        "a cycle",
        "duplicate: a/two",
        "no sources",
        "weak anchor of 6",
    ] {
        assert!(ran.out.contains(expected), "no {expected:?} in:\n{}", ran.out);
    }
}

#[test]
fn check_warns_of_a_match_without_an_example_and_still_passes() {
    let matches =
        ["text = 'the gadget has jammed'", "regex = '^the \"pipe\" has leaked'", "text = 'the belt has torn'"];
    let examples = r#"match = ['the gadget has jammed', '{"log":"the \"pipe\" has leaked\n","stream":"stderr","time":"2021-01-07T06:58:43Z"}']"#;
    let pattern = matches.map(|it| format!("[[match]]\n{it}\n")).concat() + "[examples]\n" + examples;
    let ran = on_folder(&["patterns", "check"], &[("a/it", pattern)]);
    assert_eq!((ran.exit, ran.out.matches("no example has this").count()), (0, 1), "{}", ran.out);
    assert!(ran.out.contains("it.toml:10:"), "{}", ran.out);
}

#[test]
fn check_points_at_the_very_check_that_it_means() {
    let check = |field: &str| format!("[[check]]\nkind = 'Gadget'\nwhen = 'self.spec.{field}'\n");
    let example = r#"match = ["apiVersion: v1\nkind: Gadget\nmetadata:\n  name: a\nspec:\n  jammed: true\n"]"#;
    let pattern = check("jammed") + &check("torn") + "[examples]\n" + example;
    let ran = on_folder(&["patterns", "check"], &[("a/it", pattern), ("a/twin", check("torn"))]);
    for problem in ["no example has this", "duplicate: a/twin"] {
        let place = ran.out.lines().skip_while(|line| !line.contains(problem)).nth(1);
        assert!(place.is_some_and(|line| line.contains("it.toml:9:")), "{problem} in:\n{}", ran.out);
    }
}

#[test]
fn list_narrows_to_the_bugs_and_risks_of_a_version() {
    let list = |fact: &str| dejabug(&["patterns", "list", "--fact", fact], "");
    let (affected, fixed) = (list("openshift=4.18.5").out, list("openshift=4.18.7").out);
    for name in ["mco/kubelet-config-generation-unset", "CRIOLayerCompressionPulls"] {
        assert!(affected.contains(name) && !fixed.contains(name), "{name}");
    }
    for component in ["okd", "openshift"] {
        assert!(list(&format!("{component}=4.7.0-0.okd-2021-03-07-090821")).out.contains("installer/podman-cp-broken"));
    }
    assert_eq!(list("openshift=latest").exit, 2);
}

#[test]
fn test_fails_a_wrong_example_and_a_matching_near_miss() {
    let test = |examples: &str| {
        on_folder(&["patterns", "test"], &[("a/it", matching("the gadget has jammed") + "[examples]\n" + examples)])
    };
    assert_eq!(test("match = ['the gadget has jammed']\nnear_miss = ['the gadget is fine']").exit, 0);
    assert!(test("match = ['the gadget is fine']").out.contains("this example does not match"));
    assert!(test("near_miss = ['the gadget has jammed']").out.contains("this near miss matches"));
}

#[test]
fn test_tries_the_wrappers() {
    let pattern = "[[match]]\nregex = '^the gadget has jammed'\n[examples]\nmatch = ['the gadget has jammed']";
    let ran = on_folder(&["patterns", "test"], &[("a/it", pattern.into())]);
    assert!(ran.exit == 1 && ran.out.contains("inside Ansible JSON"), "{}", ran.out);
}

#[test]
fn a_draft_matches_the_next_line_of_its_kind() {
    for line in [
        "E0107 06:58:43.335049 3031 jam.go:12] gadget at 192.0.2.#:80# jammed (badly) after #s",
        r#"Jan  7 06:58:# n1 crio[#]: time="2021-01-07T06:58:#Z" level=error msg="gadget \"web-#\" jammed beyond repair" id=#"#,
        r#"{"level":"error","ts":"2021-01-07T06:58:#Z","msg":"the gadget jammed beyond repair","took":"1.#s"}"#,
    ] {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), "site/jam.toml", dejabug(&["patterns", "new"], line.replace('#', "11")).out);
        let patterns = folder.path().to_str().unwrap();
        assert_eq!(dejabug(&["patterns", "test", patterns], "").exit, 0);
        let report = dejabug(&["--format", "json", "--patterns", patterns], line.replace('#', "42")).report();
        assert_eq!(finding(&report, "site/jam").count, 1);
    }
    assert_eq!(dejabug(&["patterns", "new"], "12345\n").exit, 2);
}

#[test]
fn export_prints_a_plain_regex_for_each_match() {
    let pattern = "[[match]]\ntext = 'a (b)'\nignore_case = true\n[[match]]\nregex = 'c (?<d>\\d+)'\n[[match]]\nsignal = 'go-panic'";
    assert_eq!(on_folder(&["patterns", "export"], &[("a/it", pattern.into())]).out, "(?i:a \\(b\\))\nc (?:\\d+)\n");
}

#[test]
fn check_names_an_empty_title_and_what_copying_from_a_page_leaves() {
    let check = |title: &str| {
        on_folder(&["patterns", "check"], &[("a/it", format!("{title}\n[[match]]\ntext = 'the gadget has jammed'"))])
    };
    let empty = check("title = ''");
    assert!(empty.exit == 0 && empty.out.contains("an empty title"), "{}", empty.out);
    for title in ["title =\u{a0}'Jam'", "title = “Jam”"] {
        assert!(check(title).out.contains("a no-break space or a curly quote"), "{}", check(title).out);
    }
    assert!(check("title =\u{a0} \"On {device}\"").out.contains("a no-break space"));
    assert!(check("```toml\ntitle = 'A'").out.contains("a Markdown fence"));
}

#[test]
fn test_holds_examples_to_confirming_and_refuting() {
    let example = |id| format!("\"==> a.log <==\\nthe gadget has jammed\\n==> etc/os-release <==\\nID={id}\\n\"");
    let tested = |confirmed, refuted, fault: &str| {
        let check =
            |block, id| format!("[[{block}]]\ncheck = {{ kind = 'OsRelease', when = \"self.ID == '{id}'\" }}\n");
        let examples = format!("[examples]\nconfirmed = [{}]\nrefuted = [{}]", example(confirmed), example(refuted));
        let jam = matching("the gadget has jammed") + &check("support", "old") + &check("exclude", "new") + &examples;
        on_folder(&["patterns", "test"], &[("a/jam", jam), ("a/fault", matching(fault))])
    };
    assert_eq!(tested("old", "new", "gadget has jammed").exit, 0);
    for (ran, expected) in [
        (tested("other", "new", "gadget has jammed"), "does not confirm it"),
        (tested("old", "other", "gadget has jammed"), "does not refute it"),
        (tested("old", "new", "the pipe has leaked"), "nothing alarms"),
    ] {
        assert!(ran.exit == 1 && ran.out.contains(expected), "{}", ran.out);
    }
}
