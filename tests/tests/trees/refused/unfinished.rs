bitplan::behavior! {
    tree Half(log: &mut Vec<u8>) { sequence { act(log.); } }
}

fn main() {}
