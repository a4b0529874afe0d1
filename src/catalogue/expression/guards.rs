//! Adds to an expression the calls that bound its work and keep the unknown from passing as absent.

use cel::{
    IdedExpr,
    common::ast::{Expr, operators},
};

use super::{
    functions::{FORGIVE, KNOWN, MATCHES, METER, SPEND, UNSHOWN},
    tree::{call, parts},
};

/// Guards the expression and all inside it. Without `has_partial` documents, no field is unshown.
pub fn add(expression: &mut IdedExpr, has_partial: bool) {
    let meter = || IdedExpr { id: 0, expr: Expr::Ident(METER.into()) };
    let spend = |part: &mut IdedExpr| *part = call(SPEND, vec![meter(), std::mem::take(part)]);
    // `has` and optional fields take a failed look-up for an absent field, whatever the reason.
    let known = |part: &mut IdedExpr| {
        let count = || call(UNSHOWN, vec![meter()]);
        if has_partial {
            *part = call(KNOWN, vec![count(), std::mem::take(part), count()]);
        }
    };
    parts(expression).into_iter().for_each(|part| add(part, has_partial));
    match &mut expression.expr {
        Expr::Comprehension(comprehension) => spend(&mut comprehension.iter_range),
        Expr::Select(select) if select.test => known(expression),
        Expr::List(list) => list.elements.iter_mut().filter(|it| !matches!(it.expr, Expr::Literal(_))).for_each(spend),
        Expr::Map(_) => spend(expression),
        Expr::Call(it) => match it.func_name.as_str() {
            "or" | "orValue" | "hasValue" => it.target.as_deref_mut().into_iter().for_each(known),
            // A field that a paste does not show counts as absent, for the guards around it too.
            "isShown" => {
                it.func_name = "hasValue".into();
                *expression = call(FORGIVE, vec![meter(), call(UNSHOWN, vec![meter()]), std::mem::take(expression)]);
            }
            operators::IN => known(expression),
            "matches" => *expression = call(MATCHES, parts(expression).into_iter().map(std::mem::take).collect()),
            // A loop's own `result + [element]` is left in the shape that the interpreter does fast.
            operators::ADD if matches!(&it.args[0].expr, Expr::Ident(name) if name.starts_with('@')) => {}
            operators::ADD | "join" => spend(expression),
            _ => {}
        },
        _ => {}
    }
}
