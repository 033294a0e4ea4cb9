//! Each file in `refused` holds a mistake, beside what rustc says about it.
//! In `mistyped` the domain is right, and the mistake is in the Rust that uses it.

use bitplan_compiler::driver::Driver;
use std::fs;

#[test]
fn mistakes_are_refused_at_the_users_tokens() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/language/refused/*.rs");
    cases.compile_fail("tests/language/mistyped/*.rs");
}

#[test]
fn a_file_gets_the_same_messages_and_places_as_the_macro() {
    let paths = fs::read_dir("tests/language/refused").unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        let from_macro = fs::read_to_string(path.with_extension("stderr")).unwrap();
        let mut driver = Driver::default();
        driver.domain_file(&path);
        let errors =
            from_macro.lines().filter(|line| line.starts_with("error") && !line.starts_with("error: note:"));
        assert_eq!(driver.report.diagnostics.len(), errors.count(), "{}", path.display());
        for diagnostic in &driver.report.diagnostics {
            let before = &driver.sources.text(1)[..diagnostic.span.start as usize];
            let (line, column) = (before.split('\n').count(), before.len() - before.rfind('\n').unwrap());
            for part in [&diagnostic.message, &diagnostic.help, &format!(".rs:{line}:{column}\n")] {
                assert!(from_macro.contains(part), "{} lacks {part}", path.display());
            }
        }
    }
}
