//! Makes one check on documents.

use std::sync::{OnceLock, atomic::Ordering::Relaxed};

use cel::{
    Context, IdedExpr,
    common::{
        types::{CelBool, CelDouble, CelInt, CelList, CelString, CelTimestamp},
        value::{CowVal, Val},
    },
};

use super::{
    functions::{ENVIRONMENT, METER},
    guards,
    syntax::{self, BUNDLE, CASE, IS_COLLECTED, NAMESPACES, NOW},
    values::{Field, Members, Trace},
};
use crate::model::{
    check::Check,
    snapshot::{Filed, Shelf, Snapshot},
    stamp::{self, Stamp},
    text::captured,
};

/// The steps that a check may take on any snapshot, and the further ones that each document gives it.
const STEPS: i64 = 2_000_000;
const STEPS_EACH: i64 = 5000;
const LONGEST_CAPTURE: usize = 400;

/// A check's expressions, in the order of [`Check::expressions`]. Each is parsed on first use, and most never are.
#[derive(Debug, Default)]
pub struct Program {
    plain: Expressions,
    /// For a case with partial documents, whose guards are half the work.
    guarded: Expressions,
}

#[derive(Debug, Default)]
struct Expressions(OnceLock<Vec<(String, OnceLock<IdedExpr>)>>);

/// One check, as it is made on one snapshot.
struct Run<'p> {
    check: &'p Check,
    expressions: &'p Expressions,
    has_partial: bool,
}

/// A place where a check holds.
#[derive(Debug)]
pub struct Holding<'a> {
    /// The document that was `self`.
    pub subject: &'a Filed,
    /// The field that is the proof, which a join may have found in another document.
    pub proof: Field<'a>,
    pub says: Option<String>,
    pub since: Stamp,
    pub captures: Vec<(String, String)>,
}

impl Holding<'_> {
    /// Empty if it was not captured.
    pub fn capture(&self, name: &str) -> &str {
        captured(&self.captures, name).unwrap_or_default()
    }
}

/// The check spent its budget on this document, and was not made on those after it.
#[derive(Debug)]
pub struct OutOfSteps<'a>(pub &'a Filed);

impl Program {
    /// Adds to `found` each place among `subjects` where the check holds. `case` has every bundle's documents.
    pub fn run<'a>(
        &self,
        check: &Check,
        subjects: &[&'a Filed],
        (snapshot, case): (&'a Snapshot<'a>, &'a Shelf<'a>),
        found: &mut Vec<Holding<'a>>,
    ) -> Result<(), OutOfSteps<'a>> {
        let (run, trace) = (self.start(check, snapshot.shelf.has_partial || case.has_partial), Trace::default());
        let mut context = context(&trace, snapshot, case);
        for &subject in subjects {
            context.add_variable_as_val("self", trace.value((subject, &subject.document.root)));
            trace.restart(Some(subject));
            let mut holds = |context: &Context| found.extend(run.holding(subject, context, &trace));
            if check.each.is_none() {
                holds(&context);
            } else if let Some(items) = run.evaluate("each", &context) {
                let mut inner = context.new_inner_scope();
                for item in items.downcast_ref::<CelList>().map_or(&[][..], CelList::inner) {
                    inner.add_variable_as_val("item", item.clone_as_boxed());
                    holds(&inner);
                }
            }
            if trace.meter.steps_left.load(Relaxed) < 0 {
                return Err(OutOfSteps(subject));
            }
        }
        Ok(())
    }

    /// Whether a check with no `self` holds for the first element of its `each`. None if that is unknown.
    pub fn truth<'a>(&self, check: &Check, snapshot: &'a Snapshot<'a>) -> Option<bool> {
        let (run, trace) = (self.start(check, snapshot.shelf.has_partial), Trace::default());
        let context = context(&trace, snapshot, &snapshot.shelf);
        let (items, mut inner) = (run.evaluate("each", &context)?, context.new_inner_scope());
        inner.add_variable_as_val("item", items.downcast_ref::<CelList>()?.inner().first()?.clone_as_boxed());
        let is_true = *run.evaluate("when", &inner)?.downcast_ref::<CelBool>()?.inner();
        (trace.meter.steps_left.load(Relaxed) >= 0).then_some(is_true)
    }

    fn start<'p>(&'p self, check: &'p Check, has_partial: bool) -> Run<'p> {
        Run { check, expressions: if has_partial { &self.guarded } else { &self.plain }, has_partial }
    }
}

impl Run<'_> {
    fn holding<'a>(&self, subject: &'a Filed, context: &Context, trace: &Trace<'a>) -> Option<Holding<'a>> {
        let is_true = *self.evaluate("when", context)?.downcast_ref::<CelBool>()?.inner();
        // What was cut short may look true.
        if !is_true || trace.meter.steps_left.load(Relaxed) < 0 {
            return None;
        }
        let deciding = trace.last();
        trace.restart(None);
        let named = self.evaluate("evidence", context).and_then(|_| trace.last());
        let text = |key: &str| as_text(self.evaluate(key, context)?.as_ref());
        let capture = |name: &String| {
            Some((name.clone(), text(&format!("captures.{name}"))?.chars().take(LONGEST_CAPTURE).collect()))
        };
        let holding = Holding {
            subject,
            proof: named.or(deciding).unwrap_or((subject, &subject.document.root)),
            says: text("says"),
            since: text("since").and_then(|time| Some(stamp::iso(time.as_bytes()).ok()?.1)).unwrap_or_default(),
            captures: self.check.captures.keys().filter_map(capture).collect(),
        };
        trace.restart(Some(subject));
        Some(holding)
    }

    /// None if the check has no such expression, or its value is unknown.
    fn evaluate<'e, 'v>(&'e self, key: &str, context: &'e Context<'_, 'v>) -> Option<CowVal<'e, 'v>> {
        let check = self.check;
        let expressions =
            self.expressions.0.get_or_init(|| check.expressions().map(|(key, _)| (key, OnceLock::new())).collect());
        let at = expressions.iter().position(|(known, _)| known == key)?;
        let expression = expressions[at].1.get_or_init(|| {
            let source = check.expressions().nth(at).unwrap_or_default().1;
            let mut expression = syntax::parse(source, check, true).expect("loading checked it");
            guards::add(&mut expression, self.has_partial);
            expression
        });
        let value = cel::Value::resolve_val(expression, context);
        value.inspect_err(|error| log::trace!("{} {key} is unknown: {error}", check.kind)).ok()
    }
}

/// What every expression sees, with a full budget of steps.
fn context<'t, 'a>(trace: &'t Trace<'a>, snapshot: &'a Snapshot<'a>, case: &'a Shelf<'a>) -> Context<'t, 't> {
    trace.meter.steps_left.store(STEPS + STEPS_EACH * snapshot.documents.len() as i64, Relaxed);
    let mut context = Context::with_env(ENVIRONMENT.clone());
    context.add_variable_as_val(METER, Box::new(trace.meter.clone()));
    context.add_variable_as_val(BUNDLE, trace.map(Members::Kinds(&snapshot.shelf, None)));
    context.add_variable_as_val(NAMESPACES, trace.map(Members::Namespaces(&snapshot.shelf)));
    context.add_variable_as_val(CASE, trace.map(Members::Kinds(case, None)));
    context.add_variable_as_val(IS_COLLECTED, Box::new(CelBool::from(snapshot.is_collected)));
    if let Some(now) = snapshot.now {
        context.add_variable_as_val(NOW, Box::new(CelTimestamp::from(stamp::moment(now).fixed_offset())));
    }
    context
}

fn as_text(value: &dyn Val) -> Option<String> {
    let list = || {
        let items: Option<Vec<_>> =
            value.downcast_ref::<CelList>()?.inner().iter().map(|it| as_text(it.as_ref())).collect();
        Some(items?.join(", "))
    };
    (value.downcast_ref::<CelString>().map(|text| text.inner().to_owned()))
        .or_else(|| value.downcast_ref::<CelInt>().map(|number| number.inner().to_string()))
        .or_else(|| value.downcast_ref::<CelDouble>().map(|number| number.inner().to_string()))
        .or_else(|| value.downcast_ref::<CelBool>().map(|truth| truth.inner().to_string()))
        .or_else(list)
}
