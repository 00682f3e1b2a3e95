//! Queries: WITH, SELECT, set operations, ORDER BY and LIMIT.

use std::rc::Rc;

use joinlens_core::{Code, Result};
use joinlens_plan::Place;
use sqlparser::ast::{self, GroupByExpr, LimitClause, OrderByKind, SetExpr, SetOperator, SetQuantifier};

use super::expr::sorted;
use super::from::aliased;
use super::{Scope, UNNAMED, place_of};
use crate::bind::Style;
use crate::column::Col;
use crate::frame::{Frame, GroupBy, Step};
use crate::problem::{syntax, unsupported};
use crate::session::Session;

/// A query inside an expression. It is read when the expression is bound, once the outer columns are known.
pub struct Subquery {
    query: ast::Query,
    scope: Scope,
}

impl Subquery {
    pub(super) fn new(query: &ast::Query, scope: &Scope) -> Self {
        Self { query: query.clone(), scope: scope.clone() }
    }

    pub fn frame(&self, session: &Session) -> Result<Frame> {
        self.scope.query(session, &self.query)
    }

    /// Its FROM, the conditions of its WHERE and its outputs, if there is no more to it.
    #[expect(clippy::type_complexity)]
    pub fn plain_select(&self, session: &Session) -> Result<Option<(Frame, Vec<Col>, Vec<Col>)>> {
        let ast::Query { with: None, body, order_by: None, limit_clause: None, .. } = &self.query else {
            return Ok(None);
        };
        let SetExpr::Select(select) = &**body else { return Ok(None) };
        if select.having.is_some() || select.group_by != GroupByExpr::Expressions(Vec::new(), Vec::new()) {
            return Ok(None);
        }
        let conditions = self.scope.columns(&select.selection)?.iter().flat_map(Col::conjuncts).collect();
        Ok(Some((self.scope.sources(session, select, self.scope.start)?, conditions, self.scope.items(select)?)))
    }
}

impl Scope {
    pub(super) fn query(&self, session: &Session, query: &ast::Query) -> Result<Frame> {
        if query.fetch.is_some() || !query.locks.is_empty() || query.for_clause.is_some() {
            return Err(syntax(self.place(query), "Spark has no FETCH or FOR clause. To take some rows, use LIMIT."));
        }
        if !query.pipe_operators.is_empty() {
            return Err(unsupported(self.place(query), "the |> operator"));
        }
        let mut scope = self.clone();
        for (with, cte) in query.with.iter().flat_map(|with| with.cte_tables.iter().map(move |cte| (with, cte))) {
            if with.recursive {
                return Err(unsupported(place_of(with.with_token.0.span.start), "WITH RECURSIVE"));
            }
            let frame = aliased(scope.query(session, &cte.query)?, Some(&cte.alias))?;
            Rc::make_mut(&mut scope.ctes).push((cte.alias.name.value.clone(), frame));
        }
        let mut frame = scope.body(session, &query.body)?;

        if let Some(order) = &query.order_by {
            let keys: Vec<Col> = match &order.kind {
                OrderByKind::All(options) => frame
                    .fields
                    .iter()
                    .map(|field| sorted(&Col::of(field, frame.place), options))
                    .collect::<Result<_>>()?,
                OrderByKind::Expressions(keys) => keys.iter().map(|key| scope.sort_key(key)).collect::<Result<_>>()?,
            };
            let place = keys.first().map_or(frame.place, |key| key.place);
            frame = frame.sort(session, &keys, place).map_err(|mut error| {
                if error.code == Code::NestedAggregateFunction {
                    error.code = Code::ResolvedAttributeAppearInOperation;
                }
                error
            })?;
        }
        match &query.limit_clause {
            None => Ok(frame),
            Some(clause @ LimitClause::LimitOffset { limit, offset, .. }) => {
                let skip = offset.as_ref().map_or(Ok(0), |offset| scope.integer(session, &offset.value))?;
                frame.limit(
                    skip,
                    limit.as_ref().map(|limit| scope.integer(session, limit)).transpose()?,
                    self.place(clause),
                )
            }
            Some(clause) => Err(self.refuse(clause)),
        }
    }

    fn body(&self, session: &Session, body: &SetExpr) -> Result<Frame> {
        match body {
            SetExpr::Select(select) => self.select(session, select),
            SetExpr::Query(query) => self.query(session, query),
            SetExpr::Values(values) => self.values(session, values),
            SetExpr::SetOperation { left, op, set_quantifier, right } => {
                let (left, right) = (self.body(session, left)?, self.body(session, right)?);
                match (op, set_quantifier) {
                    (SetOperator::Union, SetQuantifier::All) => left.union(&right, right.place),
                    (SetOperator::Union, SetQuantifier::None | SetQuantifier::Distinct) => {
                        left.union(&right, right.place)?.distinct(right.place)
                    }
                    (_, SetQuantifier::None | SetQuantifier::Distinct) => {
                        left.compare_rows(session, &right, *op == SetOperator::Intersect, right.place)
                    }
                    _ => Err(unsupported(right.place, format!("{op} {set_quantifier}"))),
                }
            }
            _ => Err(self.refuse(body)),
        }
    }

    fn sources(&self, session: &Session, select: &ast::Select, place: Place) -> Result<Frame> {
        let (scope, knows_hints) = self.with_hints(select);
        let frame = scope.tables(session, &select.from, place)?;
        if knows_hints { Ok(frame) } else { frame.marked(Step::Strategy(Err("this hint")), place) }
    }

    fn items(&self, select: &ast::Select) -> Result<Vec<Col>> {
        select.projection.iter().map(|item| self.item(item)).collect()
    }

    fn select(&self, session: &Session, select: &ast::Select) -> Result<Frame> {
        let place = place_of(select.select_token.0.span.start);
        let place = if place.line > 0 { place } else { self.start };
        let others = [
            (select.flavor != ast::SelectFlavor::Standard, "FROM before SELECT"),
            (!select.lateral_views.is_empty(), "LATERAL VIEW"),
            (
                !select.cluster_by.is_empty() || !select.distribute_by.is_empty() || !select.sort_by.is_empty(),
                "CLUSTER BY, DISTRIBUTE BY or SORT BY",
            ),
            (!select.named_window.is_empty(), "named windows"),
            (select.qualify.is_some(), "QUALIFY"),
            (
                matches!(&select.group_by, GroupByExpr::All(more) | GroupByExpr::Expressions(_, more) if !more.is_empty()),
                "ROLLUP, CUBE or GROUPING SETS",
            ),
        ];
        if let Some((_, what)) = others.into_iter().find(|&(used, _)| used) {
            return Err(unsupported(place, what));
        }
        if select.top.is_some() || select.into.is_some() || matches!(select.distinct, Some(ast::Distinct::On(_))) {
            return Err(syntax(place, "Spark has no TOP, INTO or DISTINCT ON."));
        }

        let mut frame = self.sources(session, select, place)?;
        for condition in self.columns(&select.selection)? {
            frame = frame.filter(session, &condition, condition.place)?;
        }
        let items = self.items(select)?;
        frame = match &select.group_by {
            GroupByExpr::Expressions(keys, _) if keys.is_empty() && select.having.is_none() => {
                frame.select(session, &items, Style::Sql, place)?
            }
            GroupByExpr::Expressions(keys, _) => {
                frame.group(session, GroupBy::Keys(&self.columns(keys)?), &items, Style::Sql, place)?
            }
            GroupByExpr::All(_) => frame.group(session, GroupBy::All, &items, Style::Sql, place)?,
        };
        if frame.names().any(|name| name.contains(UNNAMED)) {
            return Err(unsupported(place, "IN or EXISTS as a column with no name. Give it one with AS"));
        }
        for condition in self.columns(&select.having)? {
            frame = frame.having(session, &condition, Style::Sql, condition.place)?;
        }
        if select.distinct == Some(ast::Distinct::Distinct) { frame.distinct(place)?.sealed() } else { Ok(frame) }
    }
}
