bitplan::domain! {
    var fed;
}

fn main() {}
