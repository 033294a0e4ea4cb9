bitplan::domain! {
    mod inn;
    type Bed = [Cot];
    #[claims] shared warden: Option<Bed>;
    #[claims] fixed usual: Bed;
    #[claims] sensed tired;
    #[claims] sensed lying: Option<Bed>;
    #[claims(1)] sensed sitting: Option<Bed>;
    #[claims] derived is_full = guests(Cot) > 0;
    shared guests(Bed): 0..=9;
    shared meals: 0..=9;
    var coins: 0..=9;
    hook price() -> Cost;

    verb sleep(bed: Bed, hours: 1..=2) {
        claims: tired, is_full, price(), hours, meals + 1, None, coins;
        effect: coins -= 1;
    }
    verb toss { effect: for bed in Bed { if guests(bed) == 0 { lying = Some(bed) } }; }
    verb evict(from: Bed, to: Bed) { claims: meals, guests(from); effect: guests(to) += 1; }
    goal rest { claims: lying; want: !tired; }
}

fn main() {}
