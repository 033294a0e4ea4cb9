bitplan::domain! {
    mod gulls;
    type Gull = pool(4);
    type Perch;
}

fn from_a_pool<T: bitplan::PoolObject>() {}
fn from_a_level<T: bitplan::OpenObject>() {}

fn main() {
    from_a_pool::<gulls::Perch>();
    from_a_level::<gulls::Gull>();
}
