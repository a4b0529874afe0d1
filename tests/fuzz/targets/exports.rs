#![no_main]

libfuzzer_sys::fuzz_target!(|rows: &[u8]| {
    // As it is, the input may bring headings of its own.
    dejabug_fuzz::scan(rows);
    let sound = b"@timestamp,level,pod,message\n2021-01-07 06:58:43.335,error,web-1,it failed\n";
    dejabug_fuzz::scan_and_find(&[sound, rows].concat());
    dejabug_fuzz::scan_and_find(&[b"{\"log_type\":\"application\",\"message\":\"it failed\"}\n", rows].concat());
    let answer = b"{\"events\":[{\"ingestionTime\":1,\"message\":\"it failed\"}]}\n";
    dejabug_fuzz::scan_and_find(&[answer, rows].concat());
});
