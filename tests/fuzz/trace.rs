//! Any text is a trace or gets an error. Run it as `readers` is run.

#![no_main]

#[path = "../../macros/cli/src/view/trace.rs"]
#[allow(dead_code)]
mod trace;

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = trace::read(text).map(|trace| trace.into_json("trace"));
});
