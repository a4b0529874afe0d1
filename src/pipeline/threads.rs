//! Searches units in parallel and folds their results in order.
//!
//! The thread that reads is one of the threads that the user allowed: when the others fall
//! behind, it searches a unit itself. Whoever finishes the unit that is next in order folds.

use std::sync::{Arc, Mutex};

use regex_automata::util::pool::Pool;

use super::{
    backlog::{Backlog, Job},
    budget::Budget,
    options::Options,
    order::Order,
    worker,
};
use crate::{
    aggregate::{fold::Fold, listing::Listing, series_table::SeriesTable},
    catalogue::Catalogue,
    decode::frame::{Notice, Unit},
    detect::{
        prefilter::{Prefilter, tuner::Tuner},
        search::Searcher,
    },
    input::layout::container_of,
    model::parallel::lock,
};

/// `read` hands over the units.
pub fn run<'a>(
    catalogue: &'a Catalogue,
    prefilter: Arc<Prefilter>,
    options: &Options,
    read: impl FnOnce(&mut dyn FnMut(Unit)),
) -> Fold<'a> {
    let budget = Budget::for_threads(options.threads);
    let mut tuner = Tuner::new(catalogue, prefilter);
    let mut table = SeriesTable::new(catalogue, options.bounds());
    table.tally.listing = options.query.clone().map(Listing::new);
    let order = Order::new(Fold::new(table, &options.limits), budget.in_flight);
    let searchers = Pool::new(|| Searcher::new(catalogue, options.for_detect()));
    let mut is_listed = false;
    let mut admit = |unit: Unit| {
        if let (Some(query), Unit::Notice(Notice::Open { path, .. })) = (&options.query, &unit) {
            is_listed = query.may_be_in(&container_of(path));
        }
        Job { ticket: order.admit(unit.weight()), prefilter: tuner.prefilter_for(&unit), unit, is_listed }
    };
    let work = |Job { ticket, unit, prefilter, is_listed }| {
        let query = options.query.as_deref().filter(|_| is_listed);
        let searched = worker::search(unit, &mut searchers.get(), &prefilter, query);
        order.hand_in(ticket, searched);
    };
    let helpers =
        (options.threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(options.threads - 1).build());
    let Some(Ok(helpers)) = helpers else {
        read(&mut |unit| work(admit(unit)));
        return order.finish();
    };
    let backlog = Mutex::new(Backlog::default());
    // The oldest first, whoever takes it: the fold cannot go on without it.
    let work_on_oldest = |least: usize| {
        let oldest = lock(&backlog).take_if_more_than(least);
        oldest.map(work).is_some()
    };
    helpers.in_place_scope_fifo(|scope| {
        read(&mut |unit| {
            let job = admit(unit);
            if matches!(job.unit, Unit::Notice(_)) {
                return work(job);
            }
            lock(&backlog).add(job);
            if !work_on_oldest(budget.backlog) {
                scope.spawn_fifo(|_| _ = work_on_oldest(0));
            }
        });
        while work_on_oldest(0) {}
    });
    order.finish()
}
