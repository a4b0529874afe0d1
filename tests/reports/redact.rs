use proptest::prelude::*;

use crate::{
    FORMATS,
    probe::{BROKE, Probe, line},
    support::{dejabug, seeded},
};

/// What `--redact` makes of a message on the host `db7.acme-bank.com`.
fn redacted(message: &str) -> String {
    let log = line(0, "db7.acme-bank.com", &format!("{BROKE} {message}"));
    let report = Probe::new().run(&["--redact", "--format", "json"], &log).report();
    report.findings[0].evidence[0].text[BROKE.len() + 1..].to_owned()
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let wrong = cases.iter().map(|(message, expected)| (redacted(message), expected));
    let wrong: Vec<_> = wrong.filter(|(actual, expected)| actual != *expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn names_are_replaced() {
    check(&[
        ("db7, DB7.ACME-BANK.COM and db70", "host-1, host-1.domain-1 and db70"),
        ("pod etcd-db7.acme-bank.com_kube-system", "pod etcd-host-1.domain-1_kube-system"),
        ("web.acme-bank.com is in acme-bank.com", "host-2.domain-1 is in domain-1"),
        ("/tmp/db7.acme-bank.com.log and acme-bank-prod", "/tmp/host-1.domain-1.log and org-1-prod"),
        ("ip-10-0-1-2 is ip-10-0-1-2.ec2.internal", "host-2 is host-2.domain-2"),
        ("10-128-2-7.default.pod.cluster.local", "host-2.default.pod.cluster.local"),
        ("node \"rack4-a\" not found; rack4-a is down", "node \"host-2\" not found; host-2 is down"),
        ("https://vault.hidden:8200/v1", "https://domain-2:8200/v1"),
        ("api.blue.shop.co.uk on blue-x7k2p-master-0", "host-2.domain-2 on org-1-x7k2p-master-0"),
        ("path=%2Fdb7%2F", "path=%2Fhost-1%2F"),
        ("…ck4-blue: node rack4-blue, rack4-bl…", "…host-2: node host-2, host-2…"),
        ("cut at db7.acme-ba…", "cut at host-1.domain-2…"),
        ("Jo.Doe+x@acme-bank.com is jo.doe+x@acme-bank.com", "email-1 is email-1"),
    ]);
}

#[test]
fn addresses_are_replaced() {
    check(&[
        ("10.44.3.9:443 to 10.44.3.90/24 and 10.44.3.9.", "ipv4-1:443 to ipv4-2/24 and ipv4-1."),
        ("a_8.8.4.4_b eth0.10.0.0.1 %2F10.0.0.1 10.0.0.1.443", "a_ipv4-1_b eth0.ipv4-2 %2Fipv4-2 ipv4-2.443"),
        ("[fd2e:6f44::16]:443 is FD2E:6F44:0:0:0:0:0:16", "[ipv6-1]:443 is ipv6-1"),
        ("source:fe80::1%eth0 fe80::1: down ::ffff:10.0.0.1", "source:ipv6-1%eth0 ipv6-1: down ::ffff:ipv4-1"),
        ("52:54:00:ab:cd:ef is 52-54-00-AB-CD-EF", "mac-1 is mac-1"),
    ]);
}

#[test]
fn secrets_are_replaced() {
    check(&[
        ("password=hunter2x, and hunter2x again", "password=secret-1, and secret-1 again"),
        (
            r#"{"auth": "dXNlcjpwdw==", "bindPassword":"two words"}"#,
            r#"{"auth": "secret-1", "bindPassword":"secret-2"}"#,
        ),
        ("{u'oreg_auth_password': u'plain'}", "{u'oreg_auth_password': u'secret-1'}"),
        ("token: Zx81kq, --password plain -v", "token: secret-1, --password secret-2 -v"),
        ("oc login -u admin -p plain", "oc login -u admin -p secret-1"),
        ("Authorization: Basic abcdefgh", "Authorization: Basic secret-1"),
        ("sha256~Zm9vYmFyYmF6 eyJhbGciOiJub25lIn0.e30.c2ln", "secret-1 secret-2"),
        ("http://jo:p@ss@db7.acme-bank.com:3128/", "http://secret-1@host-1.domain-1:3128/"),
        ("-----BEGIN RSA PRIVATE KEY----- abc -----END RSA PRIVATE KEY----- read", "secret-1 read"),
        ("body Qx7Lm2Vb9Tz4Kp1Wd8Rn3Yc6Hf0Js5Ga+Ue7Bo2Ni9Mk4/Xl", "body secret-1"),
        ("join with 9a08jv.c0izixklcxtmnze7", "join with secret-1"),
    ]);
}

#[test]
fn what_identifies_nobody_stays() {
    let messages = [
        "kubelet.go:1234 setup.py install.sh libc.so.6 README.md kubelet.service getty@tty1.service rc.local",
        "machineconfiguration.openshift.io/reason k8s.io/client-go@v0.20.0 monitoring.coreos.com quay.io/a/b",
        "v3.11.82 4.18.0-305.10.2.el8_4 3.10.0-229.1.2.3.el7 version 2.9.6.1 at 10:11:58 on 2021-07-31-065602",
        "127.0.0.1:2379 0.0.0.0 [::1]:53 localhost.localdomain kubernetes.default.svc.cluster.local",
        "metadata.name spec.host java.io.IOException std::vec Face::add net.ipv4.ip_forward",
        "cannot get token: connection refused; secret: not found; password=<password> token=$TOKEN",
        "FailedToCreateSandboxBecauseTheNetworkIsNotReadyYet sha256:eede85cbd33388f7e18954e5ce8ad9616e91df05ace60496",
    ];
    check(&messages.map(|message| (message, message)));
}

#[test]
fn nothing_leaks_from_any_field_in_any_format() {
    let pattern = "title = 'Lost {peer}'\nconfirm = ['ping {peer} {host}']\ninstance = ['peer']\n\
                   [[match]]\nregex = 'lost the gadget at (?P<peer>\\S+)'";
    let probe = Probe::with(&[("probe/it", pattern)]);
    let log = [
        line(0, "quiet3", "oc login -u admin -p hunter2x"),
        line(0, "db7.acme-bank.com", "lost the gadget at 10.44.3.9"),
        line(0, "db7.acme-bank.com", "E0304 10:00:00.000000 1 a.go:1] no word from ledger.acme-bank.com"),
    ];
    let (log, missing) = (probe.write("db7/acme-bank.log", &log.concat()), probe.path("10.44.3.9.log"));
    let private = ["db7", "acme-bank", "10.44.3.9", "quiet3", "hunter2x", "ledger"];
    let said = |format, flags: &[&str]| {
        let ran = probe.run(&[&["--format", format, "--fact", "os=acme-bank", &log, &missing], flags].concat(), "");
        (ran.out + &ran.err).replace(&probe.path(""), "")
    };
    let plain = said("json", &[]);
    assert!(private.iter().all(|word| plain.contains(word)), "{plain}");
    for format in FORMATS {
        let out = said(format, &["--redact"]);
        assert!(out.contains("Lost ipv4-1"), "{format}: {out}");
        assert_eq!(private.iter().find(|word| out.contains(**word)), None, "{format}: {out}");
    }
}

#[test]
fn the_diagnosis_and_its_advice_are_untouched() {
    let first = |flags: &[&str]| {
        let report = dejabug(&[&["samples/sandbox-pull", "--format", "json"], flags].concat(), "").report();
        let it = report.findings.into_iter().next().unwrap();
        (it.id, it.bugs, it.sources, it.cause, it.confirm, it.remediation, it.count, it.first)
    };
    assert_eq!(first(&["--redact"]), first(&[]));
}

#[test]
fn a_highlight_that_ends_inside_a_name_takes_in_its_stand_in() {
    let probe = Probe::with(&[("probe/it", "[[match]]\nregex = '3\\.9 has lost the gadget of db7'")]);
    let log = "é 10.0.0.1 10.44.3.9 has lost the gadget of db7.acme-bank.com today";
    let report = probe.run(&["--redact", "--format", "json"], log).report();
    let evidence = &report.findings[0].evidence[0];
    let [start, end] = evidence.highlight.unwrap();
    assert_eq!(&evidence.text[start..end], "ipv4-2 has lost the gadget of host-1.domain-1");
}

fn fragments() -> impl Strategy<Value = String> {
    let pieces =
        "é|…|\\|%2F|\\n|.|:|::|-|@|\"|'| | |db7|acme.com|10.0.0.1|fd00::1|token=|password: |://|node |ip-1-2-3-4|1|x";
    prop::collection::vec(prop::sample::select(pieces.split('|').collect::<Vec<_>>()), 0..40).prop_map(|it| it.concat())
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_highlight_follows_the_match_through_any_text(before in fragments(), after in fragments()) {
        let log = line(0, "db7", &format!("{before} \"' \"' so {BROKE} {after}"));
        let report = Probe::new().run(&["--redact", "--format", "json"], &log).report();
        let evidence = &report.findings[0].evidence[0];
        let [start, end] = evidence.highlight.unwrap();
        let marked = &evidence.text[start..end];
        // A quoted secret that is never closed runs to the end of the record.
        prop_assert!(marked == BROKE || marked.starts_with("secret-"), "{}", marked);
    }
}
