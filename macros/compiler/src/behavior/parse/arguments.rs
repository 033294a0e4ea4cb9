//! Reads what stands in each node's parentheses.

use super::node::Written;
use crate::behavior::error;
use crate::behavior::tree::{Achieve, Action, Count, Guard, Kind, Needs};
use crate::report::nearest;
use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, ExprUnary, Lit, Token, UnOp};

/// Every node's name.
pub const NAMES: &[&str] = &[
    "check",
    "act",
    "achieve",
    "wait",
    "subtree",
    "sequence",
    "selector",
    "random_sequence",
    "random_selector",
    "parallel_sequence",
    "parallel_selector",
    "parallel",
    "priority",
    "reactive_selector",
    "utility",
    "score",
    "weight",
    "guard",
    "uninterruptible",
    "every",
    "invert",
    "succeed",
    "repeat",
    "retry",
    "until_fail",
    "forever",
    "limit",
    "timeout",
    "cooldown",
];

/// `value` or `key: value`.
struct Argument {
    key: Option<Ident>,
    value: Expr,
}

/// The meaning of a node whose name is in [`NAMES`].
pub fn kind(written: &Written) -> syn::Result<Kind> {
    let name = &written.name;
    let one = |what| positional(written, what).map(|[value]| value);
    let none = |kind| positional(written, "").map(|[]| kind);
    match name.to_string().as_str() {
        "check" => one("condition").map(Kind::Check),
        "act" => action(written),
        "achieve" => achieve(written),
        "wait" => one("duration").map(Kind::Wait),
        "subtree" => subtree(positional(written, "Tree, context")?),
        "sequence" => none(Kind::InOrder(Needs::All)),
        "selector" => none(Kind::InOrder(Needs::Any)),
        "random_sequence" => none(Kind::Random(Needs::All)),
        "random_selector" => none(Kind::Random(Needs::Any)),
        "parallel_sequence" => none(Kind::Parallel(Needs::All)),
        "parallel_selector" => none(Kind::Parallel(Needs::Any)),
        "parallel" => quorum(one("count")?).map(Kind::Quorum),
        "reactive_selector" if arguments(written)?.is_empty() => Ok(Kind::Reactive(None)),
        "reactive_selector" => one("duration").map(|rest| Kind::Reactive(Some(rest))),
        "priority" => none(Kind::Priority),
        "utility" => none(Kind::Utility),
        "score" => one("number").map(Kind::Score),
        "weight" => weight(one("number")?),
        "guard" => guard(written),
        "uninterruptible" => none(Kind::Uninterruptible),
        "every" => one("duration").map(Kind::Every),
        "invert" => none(Kind::Invert),
        "succeed" => none(Kind::Succeed),
        "repeat" => rounds(name, one("count")?).map(Kind::Repeat),
        "retry" => rounds(name, one("count")?).map(Kind::Retry),
        "until_fail" => none(Kind::UntilFail),
        "forever" => none(Kind::Forever),
        "limit" => count(one("count")?).map(Kind::Limit),
        "timeout" => one("duration").map(Kind::Timeout),
        "cooldown" => one("duration").map(Kind::Cooldown),
        _ => unreachable!("`{name}` is in NAMES but has no meaning"),
    }
}

fn arguments(written: &Written) -> syn::Result<Vec<Argument>> {
    let Some(group) = &written.arguments else { return Ok(Vec::new()) };
    let read_all = |input: ParseStream| {
        let content;
        syn::parenthesized!(content in input);
        Punctuated::<_, Token![,]>::parse_terminated_with(&content, argument)
    };
    // With its brackets, so that an unfinished expression is reported at the closing one.
    Ok(read_all.parse2(quote::quote!(#group))?.into_iter().collect())
}

fn argument(input: ParseStream) -> syn::Result<Argument> {
    let mut key = None;
    if input.peek(syn::Ident) && input.peek2(Token![:]) && !input.peek2(Token![::]) {
        key = Some(input.parse()?);
        input.parse::<Token![:]>()?;
    }
    if input.fork().parse::<Expr>().is_err() {
        let is_comma = |token: &TokenTree| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ',');
        let tokens: TokenStream =
            input.cursor().token_stream().into_iter().take_while(|token| !is_comma(token)).collect();
        // It goes on to rustc as it stands, so that an editor can complete it.
        if has_open_dot(tokens.clone()) {
            tokens.clone().into_iter().try_for_each(|_| input.parse::<TokenTree>().map(drop))?;
            return Ok(Argument { key, value: Expr::Verbatim(tokens) });
        }
    }
    Ok(Argument { key, value: input.parse()? })
}

/// Whether a field or method is yet to be named, as in `npc.` or `f(npc. > 1)`.
fn has_open_dot(tokens: TokenStream) -> bool {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is_dot = |at: usize| matches!(tokens.get(at), Some(TokenTree::Punct(mark)) if mark.as_char() == '.');
    tokens.iter().enumerate().any(|(at, token)| {
        let is_named = matches!(tokens.get(at + 2), Some(TokenTree::Ident(_) | TokenTree::Literal(_)));
        !is_dot(at) && is_dot(at + 1) && !is_dot(at + 2) && !is_named
            || matches!(token, TokenTree::Group(group) if has_open_dot(group.stream()))
    })
}

fn positional<const COUNT: usize>(written: &Written, form: &str) -> syn::Result<[Expr; COUNT]> {
    exactly(&written.name, arguments(written)?, form)
}

fn exactly<const COUNT: usize>(
    name: &Ident,
    arguments: Vec<Argument>,
    form: &str,
) -> syn::Result<[Expr; COUNT]> {
    let (takes, fix) = match COUNT {
        0 => ("no arguments", format!("write `{name} {{ .. }}`")),
        1 => ("one argument", format!("write `{name}({form})`")),
        _ => ("two arguments", format!("write `{name}({form})`")),
    };
    if let Some(key) = arguments.iter().find_map(|argument| argument.key.as_ref()) {
        return Err(error(key, format!("`{name}` takes no `{key}:`"), fix));
    }
    let values: Vec<Expr> = arguments.into_iter().map(|argument| argument.value).collect();
    values.try_into().map_err(|_| error(name, format!("`{name}` takes {takes}"), fix))
}

fn action(written: &Written) -> syn::Result<Kind> {
    const FORM: &str = "write `act(action)` or `act(action, start: .., halt: ..)`";
    let mut arguments = arguments(written)?.into_iter();
    let Some(Argument { key: None, value: tick }) = arguments.next() else {
        return Err(error(&written.name, "`act` must begin with its action", FORM));
    };
    let mut action = Action { tick, start: None, halt: None };
    for Argument { key, value } in arguments {
        let Some(key) = key else { return Err(error(value, "`act` takes one action", FORM)) };
        let place = match key.to_string().as_str() {
            "start" => &mut action.start,
            "halt" => &mut action.halt,
            other => {
                let fix = nearest(other, ["start", "halt"])
                    .map_or_else(|| FORM.to_owned(), |nearest| format!("did you mean `{nearest}:`?"));
                return Err(error(&key, format!("`act` takes no `{key}:`"), fix));
            }
        };
        if place.replace(value).is_some() {
            return Err(error(&key, format!("`{key}:` is given twice"), "join the two in one block"));
        }
    }
    Ok(Kind::Act(Box::new(action)))
}

/// The positional arguments, and the value of the one key that the node takes.
fn with_option(written: &Written, option: &str) -> syn::Result<(Vec<Argument>, Option<Expr>)> {
    let (mut positional, mut given) = (Vec::new(), None);
    for argument in arguments(written)? {
        match argument.key {
            None => positional.push(argument),
            Some(key) if key != option => {
                let cause = format!("`{}` takes no `{key}:`", written.name);
                return Err(error(&key, cause, format!("its one option is `{option}:`")));
            }
            Some(key) if given.is_some() => {
                return Err(error(&key, format!("`{key}:` is given twice"), "remove one"));
            }
            Some(_) => given = Some(argument.value),
        }
    }
    Ok((positional, given))
}

fn guard(written: &Written) -> syn::Result<Kind> {
    let (arguments, until) = with_option(written, "until")?;
    let [condition] = exactly(&written.name, arguments, "condition")?;
    Ok(Kind::Guard(Box::new(Guard { condition, until })))
}

fn weight(value: Expr) -> syn::Result<Kind> {
    if is_negative(&value) {
        return Err(error(value, "this weight is negative", "a weight of 0 puts the child last"));
    }
    Ok(Kind::Weight(value))
}

fn quorum(value: Expr) -> syn::Result<Count> {
    match count(value.clone())? {
        Count::Literal(0) => {
            Err(error(value, "`parallel(0)` would never run a child", "give a count of at least 1"))
        }
        count => Ok(count),
    }
}

fn achieve(written: &Written) -> syn::Result<Kind> {
    let (arguments, wait) = with_option(written, "wait")?;
    let (goal, context) = match arguments.len() {
        0 | 1 => exactly(&written.name, arguments, "goal").map(|[goal]| (goal, None))?,
        _ => {
            exactly(&written.name, arguments, "goal, context").map(|[goal, context]| (goal, Some(context)))?
        }
    };
    Ok(Kind::Achieve(Box::new(Achieve { goal, context, wait })))
}

fn subtree([tree, context]: [Expr; 2]) -> syn::Result<Kind> {
    match syn::parse2(quote::quote!(#tree)) {
        Ok(tree) => Ok(Kind::Subtree { tree, context }),
        Err(_) => Err(error(tree, "expected the name of a tree", "write `subtree(Tree, context)`")),
    }
}

fn rounds(name: &Ident, value: Expr) -> syn::Result<Count> {
    match count(value.clone())? {
        Count::Literal(0) => Err(error(
            value,
            format!("`{name}(0)` would never run its child"),
            "give a count of at least 1; for a loop without end, use `forever`",
        )),
        count => Ok(count),
    }
}

fn count(value: Expr) -> syn::Result<Count> {
    let out_of_range =
        || error(&value, "this count is out of range", "give a whole number that fits a `u64`");
    match unwrapped(&value) {
        Expr::Lit(ExprLit { lit: Lit::Int(count), .. }) => {
            count.base10_parse().map(Count::Literal).map_err(|_| out_of_range())
        }
        _ if is_negative(&value) => Err(out_of_range()),
        _ => Ok(Count::Computed(value.into())),
    }
}

/// Whether it is a literal with a minus sign.
fn is_negative(value: &Expr) -> bool {
    matches!(unwrapped(value), Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) if matches!(unwrapped(expr), Expr::Lit(_)))
}

fn unwrapped(value: &Expr) -> &Expr {
    match value {
        Expr::Group(group) => unwrapped(&group.expr),
        Expr::Paren(parenthesized) => unwrapped(&parenthesized.expr),
        _ => value,
    }
}
