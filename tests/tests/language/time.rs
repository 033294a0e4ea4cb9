//! What is refused about the clock, objectives and crews. Each mistake gets one error, with a fix.

use crate::file;
use bitplan_compiler::driver::Driver;

const CLOCK: &str = "clock minute: 0..1440;";

#[test]
fn each_mistake_has_one_error_with_a_fix() {
    let timed = |items: &str| format!("{CLOCK} {items}");
    let cases = [
        (timed("clock hour: 0..24;"), "one clock at most"),
        ("clock minute;".into(), "needs a range"),
        ("verb nap { effect: gold += 1; takes: 5; }".into(), "`takes:` needs a clock"),
        ("goal early { want: gold > 0; by: 5; }".into(), "`by:` needs a clock"),
        (timed("verb nap { takes: 1440; }"), "no action can take 1440"),
        (timed("goal late { want: gold > 0; by: 2000; }"), "never shows 2000"),
        (timed("goal late { want: gold > 0; by: gold; }"), "`by:` cannot read `gold`"),
        (timed("verb nap { effect: minute += 1; }"), "no verb can change it"),
        (timed("verb nap { pre: minute > gold; }"), "which a verb changes"),
        (timed("verb nap { pre: minute % 60 == 0; }"), "again and again"),
        (timed("verb nap { cost: minute; }"), "the time as an amount"),
        (timed("goal dawdle { most: minute; }"), "cannot read the clock"),
        ("goal flat { most: 3; }".into(), "the same after every plan"),
        ("verb lift { crew: 0; }".into(), "cannot have 0 members"),
    ];
    for (items, cause) in cases {
        let text = file(&format!(
            "var gold: 0..=9; verb earn {{ effect: gold += 1; }} goal rich {{ want: gold > 5; }} {items}"
        ));
        let mut driver = Driver::default();
        assert!(driver.domain_text("test.rs", &text).is_none(), "{items}");
        let shown = driver.render();
        assert!(shown.contains(cause), "{shown}");
        assert!(shown.contains("help:"), "{shown}");
        assert_eq!(shown.lines().filter(|line| line.starts_with("error")).count(), 1, "{shown}");
    }
}
