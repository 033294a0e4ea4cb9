bitplan::domain! {
    mod m;
    type Place = [Home, Mill];
    var at: Place;
    fixed miles(Place, Place): 0..=9;
    hook line(from: Place, to: Place) -> Cost;
    hook radius(to: Place) -> Cost;
    #[at_least(crow_flies)] hook walk(from: Place, to: Place) -> Cost;
    #[at_least(lime)] hook run(from: Place, to: Place) -> Cost;
    #[at_least(miles)] hook ride(from: Place, to: Place) -> Cost;
    #[at_least(radius)] hook sail(from: Place, to: Place) -> Cost;
    #[at_least(line)] hook is_safe(from: Place, to: Place) -> bool;
    #[at_least(swim)] hook swim(from: Place, to: Place) -> Cost;
    #[at_least(line(from, to))] hook fly(from: Place, to: Place) -> Cost;
    #[at_least(line)] #[at_least(line)] hook dig(from: Place, to: Place) -> Cost;
    #[at_least(line)] verb go(to: Place) { effect: at = to; }
    goal g { want: at == Mill; }
}

fn main() {}
