bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    type Tool = [Axe];
    var lit(Room);
    verb light(tool: Tool) { effect: lit(tool); }
}

fn main() {}
