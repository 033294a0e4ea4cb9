bitplan::domain! {
    mod guard;
    type Post = [Gate, Tower];
    var at: Post;
    var alert;
    verb walk(to: Post) { effect: at = to; }
    verb shout { effect: alert; }
    task rest {}
    task pace { method back { do: walk(Gate), pace; } }
    task shout { method loudly {} }
    task watch(post: Post) {
        method first { do: wlak(post), walk, walk(alert), alert, !alert, achieve(); }
        method first(post: Post) { effect: alert; }
        do: rest;
    }
    method stray {}
    goal duty { do: watch(Gate, Tower); want: rest; }
}

fn main() {}
