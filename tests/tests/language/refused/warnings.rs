#![deny(warnings)]

bitplan::domain! {
    pub mod npc;
    var fed;
    var has_food;
    var bored;
    #[allow(unread_fact)]
    var sleepy;
    fixed has_wings;
    verb eat { pre: has_food; effect: fed; }
    verb fly { pre: has_wings; }
    goal full { want: fed; }
    level larder { init: has_food; }
    level desert {}
}

fn main() {}
