bitplan::domain! {
    mod sizes;
    type Empty = pool(0);
    type Vast = pool(4_000_000_000);
    type Unsized = pool;
    type Place = [.., Gate];
    level quay { objects: Place = [Pier, ..]; }
}

fn main() {}
