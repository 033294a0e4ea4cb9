bitplan::domain! {
    mod npc;
    type Tool: Weapon;
    type Weapon: Tool;
}

fn main() {}
