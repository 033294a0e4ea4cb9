#![deny(warnings)]

bitplan::domain! {
    mod guard;
    fixed has_horn;
    sensed alert;
    verb shout {}
    verb wave {}
    task warn {
        method by_horn { pre: has_horn; do: wave, wave; }
        method torn { pre: alert, !alert; do: wave; }
        method aloud { do: shout; }
        method again { pre: alert; do: shout; }
        #[allow(unusable_method)]
        method later { pre: has_horn; do: shout, wave; }
    }
    task finish {
        method quietly {}
        method with_a_wave { do: wave; }
    }
    task dance { method alone { do: wave; } }
    goal duty { do: warn, finish; }
}

fn main() {}
