//! Where the user is in each of a join's four tables: how it is scrolled, sorted and searched.

use std::cell::RefCell;
use std::rc::Rc;

use joinlens_core::{Selection, Side};
use joinlens_document::Sheet;
use joinlens_query::Query;
use joinlens_session::picture::{Arrangement, Listed, Listing, Sort};
use joinlens_session::{Origin, Scene};
use yew::prelude::*;

use super::selector::{Chosen, Selector};
use crate::signal::use_signal;

pub const TABLES: [Listed; 4] = [Listed::Source(Side::Left), Listed::Source(Side::Right), Listed::Result, Listed::Keys];

#[derive(Clone, Default, PartialEq)]
pub struct Place {
    pub first_row: u64,
    /// The first that is drawn.
    pub first_column: u32,
    pub listing: Listing,
}

pub enum Move {
    ToRow(u64),
    ToColumn(u32),
    /// Ascending, then descending, then in the table's own order.
    SortBy(u32),
    Search(String),
    /// Neither sorted nor searched.
    Unarrange,
}

#[derive(Default)]
struct Browsing {
    /// In the order of [`TABLES`].
    places: [Place; 4],
    /// As they were at the last render.
    scene: Option<Scene>,
    choice: u32,
}

/// Each table's place, and the way to move it, in the order of [`TABLES`].
#[hook]
pub fn use_browsing(scene: &Scene, selector: &Selector) -> ([Place; 4], Rc<[Callback<Move>; 4]>) {
    use_signal(&selector.changed);
    let redraw = use_force_update();
    let browsing = use_mut_ref(Browsing::default);
    let movers = use_memo((), |()| [0, 1, 2, 3].map(|table| mover(browsing.clone(), table, redraw.clone())));
    let mut browsing = browsing.borrow_mut();
    browsing.follow(scene, selector);
    (browsing.places.clone(), movers)
}

fn mover(browsing: Rc<RefCell<Browsing>>, table: usize, redraw: UseForceUpdateHandle) -> Callback<Move> {
    Callback::from(move |step| {
        let has_moved = browsing.borrow_mut().places[table].apply(step);
        if has_moved {
            redraw.force_update();
        }
    })
}

impl Place {
    /// Returns whether anything changed.
    fn apply(&mut self, step: Move) -> bool {
        let Arrangement { sort, search } = &mut self.listing.arrangement;
        match step {
            Move::ToRow(row) => return std::mem::replace(&mut self.first_row, row) != row,
            Move::ToColumn(column) => return std::mem::replace(&mut self.first_column, column) != column,
            Move::SortBy(column) => {
                *sort = match sort.filter(|sort| sort.column == column) {
                    None => Some(Sort { column, descending: false }),
                    Some(Sort { descending: false, .. }) => Some(Sort { column, descending: true }),
                    Some(_) => None,
                };
            }
            Move::Search(text) => *search = text,
            Move::Unarrange => self.listing.arrangement = Arrangement::default(),
        }
        self.list_anew();
        true
    }

    fn list_anew(&mut self) {
        self.first_row = 0;
        self.listing.as_of = None;
    }
}

impl Browsing {
    fn follow(&mut self, scene: &Scene, selector: &Selector) {
        let is_new_choice = std::mem::replace(&mut self.choice, selector.chosen().number) != self.choice;
        if let Some(before) = self.scene.replace(scene.clone()).filter(|before| before != scene) {
            // A count means other rows under another join type, but a key is still that key.
            let is_count = matches!(selector.chosen().rows.as_deref(), Some(Selection::Rows(..)));
            let is_outdated = !is_same_join(&before, scene) || (is_count && before.join().how != scene.join().how);
            if is_outdated && !is_new_choice {
                selector.forget();
            }
            self.follow_edit(before, scene);
        }
        let Chosen { rows, keys, .. } = selector.chosen();
        for (table, place) in TABLES.into_iter().zip(&mut self.places) {
            let selection = if table == Listed::Keys { &keys } else { &rows };
            if place.listing.selection != *selection {
                place.listing.selection.clone_from(selection);
                // A count leads to all its rows.
                place.listing.arrangement.search.clear();
                place.list_anew();
            }
        }
    }

    fn follow_edit(&mut self, before: Scene, now: &Scene) {
        let is_same = is_same_join(&before, now);
        let has_same_widths =
            Side::BOTH.map(|side| before.sheets[side].columns.len() == now.sheets[side].columns.len());
        for (table, Place { listing, .. }) in TABLES.into_iter().zip(&mut self.places) {
            let keeps_columns = match table {
                Listed::Source(side) => has_same_widths[side],
                Listed::Result => has_same_widths == [true; 2],
                Listed::Keys => true,
            };
            if !is_same {
                listing.arrangement = Arrangement::default();
            } else if !keeps_columns {
                listing.arrangement.sort = None;
            }
            let as_of = listing.as_of.take();
            if let Listed::Source(side) = table
                && !listing.is_plain()
                && before.query == now.query
                && keeps_its_rows(&before.sheets[side], &now.sheets[side])
            {
                listing.as_of = as_of.or_else(|| Some(before.clone()));
            }
        }
    }
}

/// Whether they differ only in their cells, their columns and their join type.
fn is_same_join(before: &Scene, now: &Scene) -> bool {
    let mut query = Query::clone(&before.query);
    query.joins[0].how = now.join().how;
    let has_same_origin = match (&before.origin, &now.origin) {
        (Origin::Tables, Origin::Tables) => true,
        (Origin::Earlier(before), Origin::Earlier(now)) => before.query == now.query,
        (Origin::Run(before), Origin::Run(now)) => {
            before.position == now.position && before.program.code == now.program.code
        }
        _ => false,
    };
    let has_same_file = |side: Side| before.sheets[side].file_id() == now.sheets[side].file_id();
    query == *now.query && has_same_origin && Side::BOTH.into_iter().all(has_same_file)
}

/// Whether an edit changed a sheet's cells, or added rows at its end, and left every row where it was.
fn keeps_its_rows(before: &Sheet, now: &Sheet) -> bool {
    before.columns == now.columns
        && before.rows != now.rows
        && (before.row_count() == now.row_count() || now.rows.starts_with(&before.rows))
}
