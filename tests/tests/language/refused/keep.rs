bitplan::domain! {
    mod watch;
    sensed at_gate;
    sensed armed;
    verb march { keep: armed; effect: at_gate; }
    goal both { want: armed; keep: at_gate; }
    goal scripted { keep: at_gate; do: march; }
    job post { keep: at_gate; }
    goal never { while: armed, !armed; want: at_gate; }
}

fn main() {}
