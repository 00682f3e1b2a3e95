//! Subqueries. IN and EXISTS are joins: semi and anti joins where they filter, else joins that mark each row.

use std::rc::Rc;

use joinlens_core::{Code, DataType, Error, JoinType, Result};
use joinlens_plan::{Datum, Expr, JoinKind, Op, Place, Plan};

use super::{Binder, Bound, Layer, Style, call, is_aggregate, is_window};
use crate::column::{Col, Kind, PlainSelect, Subquery, UNNAMED};
use crate::frame::{Field, Frame, Joined};
use crate::problem::unsupported;

const MAX_LISTED: usize = 10_000;

/// A subquery's rows, and what makes one of them a match. Expressions read the outer slots, then its own.
struct Membership {
    rows: Frame,
    correlation: Vec<Bound>,
    /// For IN: each outer value equals the subquery's.
    equalities: Vec<Bound>,
}

enum Attempt {
    Made(Frame),
    /// With the refusal to give if it cannot be made a join either.
    Correlated(Error),
}

impl Col {
    pub(super) fn has_in_query(&self) -> bool {
        let is_logic = ["and", "or", "not"].iter().any(|name| self.is_call(name));
        matches!(self.kind, Kind::InQuery(_)) || (is_logic && self.args.iter().any(Self::has_in_query))
    }

    /// NOT this, moved inwards: IN gives false for NULL, so only NOT IN itself can get NULL right.
    pub(super) fn pushed_negation(&self) -> Result<Self> {
        let each = || self.args.iter().map(Self::negated).collect::<Result<_>>();
        match &self.kind {
            _ if self.is_call("not") => Ok(self.args[0].clone()),
            _ if self.is_call("and") => Self::call("or", each()?, self.place),
            _ if self.is_call("or") => Self::call("and", each()?, self.place),
            _ => Err(unsupported(self.place, "this negation")),
        }
    }

    /// The IN or EXISTS that this is, and whether it is negated.
    pub fn as_membership(&self) -> Option<(&Self, bool)> {
        match (&self.kind, &self.args[..]) {
            (Kind::Exists(_) | Kind::InQuery(_), _) => Some((self, false)),
            (_, [inner]) if self.is_call("not") => inner.as_membership().map(|(test, negated)| (test, !negated)),
            _ => None,
        }
    }
}

fn logical(op: Op, args: Vec<Expr>) -> Expr {
    let place = args[0].place;
    Expr::new(op, args, DataType::Boolean, place)
}

impl Membership {
    /// Where `null_aware`, as for NOT IN, a comparison with NULL counts as a match.
    fn conditions(&self, null_aware: bool) -> Vec<Expr> {
        let equal = |equality: &Bound| match equality.expr.clone() {
            expr if null_aware && expr.nullable => {
                logical(Op::Coalesce, vec![expr, Expr::boolean(true, equality.expr.place)])
            }
            expr => expr,
        };
        self.equalities.iter().map(equal).chain(self.correlation.iter().map(|bound| bound.expr.clone())).collect()
    }

    /// Adds slots to `plan`, and returns whether a row has a match.
    fn mark(&self, plan: &mut Plan, null_aware: bool, place: Place) -> Result<Expr> {
        let width = plan.width();
        let mut exists = |conditions: Vec<Expr>| {
            let added = plan.width() - width;
            let shifted = conditions
                .into_iter()
                .map(|expr| expr.map_slots(&|slot| if slot < width { slot } else { slot + added }));
            *plan = plan.join(&self.rows.plan, JoinKind::Exists, shifted.collect())?;
            Ok(Expr::boolean(true, place).stored_in(plan.width() - 1))
        };
        match &self.equalities[..] {
            // Three joins on keys, where one on "equal or NULL" would try every pair.
            [equality] if null_aware && equality.expr.nullable => {
                let correlated =
                    |test: Expr| self.correlation.iter().map(|bound| bound.expr.clone()).chain([test]).collect();
                let nulls = equality.expr.args.iter().map(|side| logical(Op::IsNull, vec![side.clone()]));
                let marks = nulls
                    .chain([equality.expr.clone()])
                    .map(|test| exists(correlated(test)))
                    .collect::<Result<Vec<_>>>()?;
                Ok(marks
                    .into_iter()
                    .reduce(|a, b| logical(Op::Or, vec![a, b]))
                    .unwrap_or_else(|| Expr::boolean(false, place)))
            }
            _ => exists(self.conditions(null_aware)),
        }
    }
}

impl Frame {
    pub fn keep_members(&self, catalog: &crate::catalog::Catalog, test: &Col, negated: bool) -> Result<Self> {
        let mut binder = Binder::seeing_dropped(catalog, self).qualifying();
        let membership = binder.membership(test)?;
        let (mut plan, how) = (binder.plan()?, if negated { JoinType::Anti } else { JoinType::Semi });
        if plan.width() != self.plan.width() {
            return Err(unsupported(test.place, "a subquery on the left of IN"));
        }
        let (conditions, plain) = (membership.conditions(negated), membership.conditions(false));
        let mut text = membership
            .equalities
            .iter()
            .chain(&membership.correlation)
            .map(|bound| bound.name.as_str())
            .collect::<Vec<_>>()
            .join(" AND ");
        let is_plain = conditions == plain;
        if is_plain {
            plan = plan.join(&membership.rows.plan, JoinKind::Rows(how), plain)?;
        } else {
            let found = membership.mark(&mut plan, true, test.place)?;
            plan = plan.filter(vec![logical(Op::Not, vec![found])])?;
            text += ", where NULL matches everything (NOT IN)";
        }
        let joined = Joined { how, conditions, text, by_name: false, is_plain, written: None };
        self.filtered_by(&membership.rows, plan, joined, test.place)
    }
}

impl Binder<'_> {
    pub(super) fn bind_membership(&mut self, test: &Col, negated: bool) -> Result<Bound> {
        if self.plan.is_none() {
            let found = self.bind_listed(test)?;
            return if negated { call("not", false, vec![found], test.place) } else { Ok(found) };
        }
        let membership = self.membership(test)?;
        if let Kind::Exists(query) | Kind::InQuery(query) = &test.kind {
            self.catalog.note_subquery(query, &membership.rows);
        }
        let mut plan = self.plan()?;
        let found = membership.mark(&mut plan, negated, test.place)?;
        self.plan = Some(plan);
        let nullable = membership.equalities.iter().any(|equality| equality.expr.nullable);
        let found = Bound::new(found.with_nullable(nullable), UNNAMED.to_owned());
        if negated { call("not", false, vec![found], test.place) } else { Ok(found) }
    }

    /// Where there are no rows to join it to, in ON and HAVING, a subquery runs first and becomes a list.
    fn bind_listed(&mut self, test: &Col) -> Result<Bound> {
        let refusal =
            || unsupported(test.place, "a subquery in ON or HAVING, except of one column and at most 10,000 values");
        let (Kind::Exists(query) | Kind::InQuery(query)) = &test.kind else { return Err(refusal()) };
        let frame = self.inside(|| query.frame(self.catalog))?.distinct(test.place)?;
        self.catalog.note_subquery(query, &frame);
        let expr = match (&test.args[..], &frame.fields[..]) {
            ([], _) => Expr::boolean(self.catalog.executor.count(&frame.plan.limit(0, 1)?)? > 0, test.place),
            ([value], [field]) => {
                let table = self.catalog.executor.table(&frame.plan, &frame.columns(), MAX_LISTED + 1)?;
                let listed = table.columns()[0].iter().map(|value| {
                    Bound::new(Expr::literal(Datum::owned(value), field.data_type, test.place), String::new())
                });
                let args = [self.bind(value)?].into_iter().chain(listed).collect();
                if table.rows() <= MAX_LISTED {
                    call("in", false, args, test.place)?.expr
                } else {
                    return Err(refusal());
                }
            }
            _ => return Err(refusal()),
        };
        Ok(Bound::new(expr, UNNAMED.to_owned()))
    }

    pub(super) fn bind_scalar(&self, query: &Rc<dyn Subquery>, place: Place) -> Result<Bound> {
        let frame = self.inside(|| query.frame(self.catalog))?;
        self.catalog.note_subquery(query, &frame);
        let [field] = &frame.fields[..] else {
            let code = Code::ScalarSubqueryTooManyColumns;
            return Err(place.error(code, "A subquery that is used as a value must have one column."));
        };
        let table = self.catalog.executor.table(&frame.plan, &frame.columns(), 2)?;
        if table.rows() > 1 {
            return Err(place
                .error(Code::ScalarSubqueryTooManyRows, "A subquery that is used as a value gave more than one row."));
        }
        let value =
            Expr::literal(table.columns()[0].iter().next().map_or(Datum::NULL, Datum::owned), field.data_type, place);
        // Not a bare literal, which would be typed by its digits.
        Ok(Bound::new(
            Expr::new(Op::Coalesce, vec![value], field.data_type, place).with_nullable(true),
            "scalarsubquery()".to_owned(),
        ))
    }

    /// Works on a subquery, for which our columns are the outer query's.
    fn inside<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let before = self.catalog.outer.borrow().len();
        self.catalog.outer.borrow_mut().extend(self.layers.iter().take(2).flat_map(|layer| layer.fields()).cloned());
        self.catalog.spend(10_000 + self.catalog.outer.borrow().len())?;
        let result = work();
        self.catalog.outer.borrow_mut().truncate(before);
        result
    }

    /// Makes a subquery's frame on its own, unless it turns out to name a column of an outer query.
    fn uncorrelated(&self, make: impl FnOnce() -> Result<Frame>) -> Result<Attempt> {
        self.catalog.named_outer.set(false);
        match self.inside(make) {
            Ok(frame) => Ok(Attempt::Made(frame)),
            Err(error) if self.catalog.named_outer.take() => Ok(Attempt::Correlated(error)),
            Err(error) => Err(error),
        }
    }

    fn membership(&mut self, test: &Col) -> Result<Membership> {
        let (Kind::Exists(query) | Kind::InQuery(query)) = &test.kind else {
            return Err(unsupported(test.place, "this subquery"));
        };
        let values = self.bind_all(&test.args)?;
        if values.iter().any(|value| is_aggregate(&value.expr) || is_window(&value.expr)) {
            return Err(unsupported(test.place, "an aggregate or a window function on the left of IN"));
        }
        let width = self.plan().map_err(|error| test.place.locate(error))?.width();
        let (rows, correlation, outputs) = match self.uncorrelated(|| query.frame(self.catalog))? {
            Attempt::Correlated(refusal) => self.correlated(&**query, width)?.ok_or(refusal)?,
            Attempt::Made(rows) => {
                let outputs = shifted(&rows.fields, width).iter().map(|field| Bound::of(field, test.place)).collect();
                (rows, Vec::new(), outputs)
            }
        };
        if !values.is_empty() && values.len() != outputs.len() {
            let message =
                format!("IN has {} values on its left, but its subquery has {} columns.", values.len(), outputs.len());
            return Err(test.place.error(Code::InSubqueryLengthMismatch, message));
        }
        let equal = |pair: (Bound, Bound)| {
            call("=", false, vec![pair.0, pair.1], test.place)
                .map_err(|error| test.place.error(Code::InSubqueryDataTypeMismatch, error.message))
        };
        Ok(Membership {
            rows,
            correlation,
            equalities: values.into_iter().zip(outputs).map(equal).collect::<Result<_>>()?,
        })
    }

    /// The rows of a plain SELECT before the conditions that name the outer query, those conditions, and its outputs.
    #[expect(clippy::type_complexity)]
    fn correlated(&self, query: &dyn Subquery, width: usize) -> Result<Option<(Frame, Vec<Bound>, Vec<Bound>)>> {
        let Some(PlainSelect { mut rows, conditions, outputs }) = self.inside(|| query.plain_select(self.catalog))?
        else {
            return Ok(None);
        };
        let mut outer_conditions = Vec::new();
        for condition in conditions {
            match self.uncorrelated(|| rows.filter(self.catalog, &condition, condition.place))? {
                Attempt::Correlated(_) => outer_conditions.push(condition),
                Attempt::Made(filtered) => rows = filtered,
            }
        }
        let own = [&rows.fields, &rows.hidden].map(|fields| shifted(fields, width));
        let layers = own.iter().map(|fields| Layer::new(fields)).chain(self.layers.iter().take(2).copied()).collect();
        let mut binder = Binder::over(self.catalog, layers, None).qualifying();
        let correlation = outer_conditions
            .iter()
            .map(|col| binder.condition(col, Code::FilterNotBoolean))
            .collect::<Result<Vec<_>>>()?;
        let outputs = binder.outputs(&outputs, Style::Sql)?;
        let plain =
            outputs.iter().chain(&correlation).all(|bound| !is_aggregate(&bound.expr) && !is_window(&bound.expr));
        Ok(plain.then_some((rows, correlation, outputs)))
    }
}

fn shifted(fields: &[Field], by: usize) -> Vec<Field> {
    fields.iter().map(|field| Field { slot: field.slot + by, ..field.clone() }).collect()
}
