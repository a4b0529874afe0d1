//! The functions that we add to CEL, and the meter that some of them read.

use std::{
    any::Any,
    collections::HashMap,
    sync::{
        Arc, LazyLock, Mutex,
        atomic::{AtomicI64, Ordering::Relaxed},
    },
};

use cel::{
    Env, ExecutionError,
    common::{
        functions::Function,
        types::{CelBool, CelDouble, CelInt, CelList, CelMap, CelString, DYN_TYPE, Type},
        value::{CowVal, StaticVal, Val},
    },
};
use regex_automata::meta::Regex;

use crate::model::{parallel::lock, version::Version};

// No author can write these names.
pub const METER: &str = "@meter";
pub const SPEND: &str = "@spend";
pub const UNSHOWN: &str = "@unshown";
pub const KNOWN: &str = "@known";
pub const FORGIVE: &str = "@forgive";
pub const MATCHES: &str = "@matches";

/// The weight of the largest value that an expression may make.
const HEAVIEST: i64 = 200_000;

type Evaluated<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;

/// CEL's standard functions and ours.
pub static ENVIRONMENT: LazyLock<Arc<Env>> = LazyLock::new(|| {
    let mut environment = Env::stdlib();
    environment.add_extension(cel::extensions::strings).expect("it is added once");
    let ours: [(&str, usize, Function); 7] = [
        (SPEND, 2, spend),
        (UNSHOWN, 1, unshown),
        (KNOWN, 3, known),
        (FORGIVE, 3, forgive),
        (MATCHES, 2, matches),
        ("quantity", 1, quantity),
        ("isBefore", 2, is_before),
    ];
    for (name, arguments, function) in ours {
        environment
            .add_overload(name, name, (0..arguments).map(|_| DYN_TYPE).collect(), function)
            .expect("the name is ours");
    }
    Arc::new(environment)
});

/// What an evaluation has used and met so far.
#[derive(Debug, Clone, Default)]
pub struct Meter {
    /// Below zero, the budget is spent.
    pub steps_left: Arc<AtomicI64>,
    /// Look-ups of fields that a partial document does not show.
    pub unshown: Arc<AtomicI64>,
}

impl Meter {
    /// Fails once the budget is spent.
    pub fn charge(&self, steps: i64) -> Result<(), ExecutionError> {
        let left = self.steps_left.load(Relaxed).saturating_sub(steps);
        self.steps_left.store(left, Relaxed);
        if left < 0 { Err(unknown()) } else { Ok(()) }
    }
}

impl Val for Meter {
    fn get_type(&self) -> &Type {
        Self::cel_type()
    }

    fn cel_type() -> &'static Type {
        &DYN_TYPE
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v> {
        Box::new(self.clone())
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

impl StaticVal for Meter {}

/// An error that `has` does not take for an absent field.
pub fn unknown() -> ExecutionError {
    ExecutionError::MissingArgumentOrTarget
}

fn meter<'a>(arguments: &'a [CowVal]) -> Result<&'a Meter, ExecutionError> {
    arguments[0].downcast_ref().ok_or_else(unknown)
}

fn text<'a>(value: &'a CowVal) -> Result<&'a str, ExecutionError> {
    value.downcast_ref::<CelString>().map(CelString::inner).ok_or_else(unknown)
}

/// Passes a value through, and charges for its size.
fn spend<'b, 'v>(mut arguments: Vec<CowVal<'b, 'v>>) -> Evaluated<'b, 'v> {
    let weight = weight(arguments[1].as_ref());
    meter(&arguments)?.charge(if weight > HEAVIEST { i64::MAX } else { weight })?;
    Ok(arguments.swap_remove(1))
}

fn weight(value: &dyn Val) -> i64 {
    let list = value.downcast_ref::<CelList>().map(|list| list.inner().iter().map(|it| weight(it.as_ref())).sum());
    let map = || value.downcast_ref::<CelMap>().map(|map| map.inner().values().map(|it| weight(it.as_ref())).sum());
    let text = || value.downcast_ref::<CelString>().map(|text| text.inner().len() as i64 / 16);
    1 + list.or_else(map).or_else(text).unwrap_or(0)
}

fn unshown<'b, 'v>(arguments: Vec<CowVal<'b, 'v>>) -> Evaluated<'b, 'v> {
    Ok(CowVal::owned(CelInt::from(meter(&arguments)?.unshown.load(Relaxed))))
}

/// The middle argument, unless the count of unshown fields rose while it was found.
fn known<'b, 'v>(mut arguments: Vec<CowVal<'b, 'v>>) -> Evaluated<'b, 'v> {
    if arguments[0] == arguments[2] { Ok(arguments.swap_remove(1)) } else { Err(unknown()) }
}

/// The last argument, with the count of unshown fields put back to what it was before.
fn forgive<'b, 'v>(mut arguments: Vec<CowVal<'b, 'v>>) -> Evaluated<'b, 'v> {
    let before = arguments[1].downcast_ref::<CelInt>().ok_or_else(unknown)?;
    meter(&arguments)?.unshown.store(*before.inner(), Relaxed);
    Ok(arguments.swap_remove(2))
}

/// CEL's own compiles its regex at each call. These are literals, so there are few.
fn matches<'b, 'v>(arguments: Vec<CowVal<'b, 'v>>) -> Evaluated<'b, 'v> {
    static COMPILED: LazyLock<Mutex<HashMap<String, Option<Arc<Regex>>>>> = LazyLock::new(Mutex::default);
    let (haystack, source) = (text(&arguments[0])?, text(&arguments[1])?);
    let compile = || Regex::new(source).ok().map(Arc::new);
    let regex = lock(&COMPILED).entry(source.into()).or_insert_with(compile).clone();
    Ok(CowVal::owned(CelBool::from(regex.ok_or_else(unknown)?.is_match(haystack))))
}

/// Whether one version comes before another; unknown where they do not say enough.
fn is_before<'b, 'v>(arguments: Vec<CowVal<'b, 'v>>) -> Evaluated<'b, 'v> {
    let versions = Version::parse(text(&arguments[0])?).zip(Version::parse(text(&arguments[1])?));
    let order = versions.and_then(|(ours, bound)| ours.against(&bound, None));
    Ok(CowVal::owned(CelBool::from(order.ok_or_else(unknown)?.is_lt())))
}

/// A Kubernetes quantity such as `500m` or `1Gi`, as a number.
fn quantity<'b, 'v>(arguments: Vec<CowVal<'b, 'v>>) -> Evaluated<'b, 'v> {
    let whole = arguments[0].downcast_ref::<CelInt>().map(|number| *number.inner() as f64);
    let number =
        whole.or_else(|| arguments[0].downcast_ref::<CelDouble>().map(|number| *number.inner())).or_else(|| {
            let text = text(&arguments[0]).ok()?;
            let (number, suffix) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
            let (base, prefix) = suffix.strip_suffix('i').map_or((1000.0_f64, suffix), |prefix| (1024.0, prefix));
            let power = ["n", "u", "m", "", "K", "M", "G", "T", "P", "E"]
                .iter()
                .position(|it| *it == prefix.replace('k', "K"))?;
            Some(number.parse::<f64>().ok()? * base.powi(power as i32 - 3))
        });
    Ok(CowVal::owned(CelDouble::from(number.ok_or_else(unknown)?)))
}
