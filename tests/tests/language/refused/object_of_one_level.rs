bitplan::domain! {
    mod npc;
    type Enemy;
    var down(Enemy);
    verb duel { effect: down(Boss); }
    level keep { objects: Enemy = [Boss]; }
}

fn main() {}
