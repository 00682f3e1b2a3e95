//! A workload that owns its parts, and the examples of the page.

use joinlens_core::{Column, DataType, JoinType, Result, Table, Value};
use joinlens_frame::Lowering;
use joinlens_lang::read_sql;
use joinlens_planner::lab::{Advice, LabReport, Workload, report};
use joinlens_planner::orders::{reordered, reordered_prefix};
use joinlens_query::{ColumnRef, Expr, Join, Key, KeyStatistics, Query, Schema, Step, Switches, TableSize};

#[derive(Clone)]
pub struct Case {
    pub query: Query,
    pub tables: Vec<(String, Table)>,
    pub sizes: Vec<(String, TableSize)>,
    pub switches: Switches,
}

/// Each row as its cells with their columns' names. Rows and cells are sorted.
pub type Cells = Vec<Vec<(String, Option<String>)>>;

impl Case {
    pub fn new(tables: Vec<(String, Table)>, joins: Vec<Join>) -> Self {
        let mut query = Query::of(&tables[0].0);
        for join in joins {
            query.push(join);
        }
        Self { query, tables, sizes: Vec::new(), switches: Switches::default() }
    }

    pub fn with(&self, query: Query) -> Self {
        Self { query, ..self.clone() }
    }

    pub fn workload(&self) -> Workload<'_> {
        Workload { query: &self.query, tables: &self.tables, sizes: &self.sizes, switches: self.switches, read_sql }
    }

    pub fn report(&self) -> LabReport {
        report(&self.workload()).unwrap_or_else(|error| panic!("{error}\n{:?}", self.query))
    }

    pub fn refusal(&self) -> String {
        report(&self.workload()).unwrap_err().message
    }

    pub fn advice(&self, title: &str) -> Advice {
        self.report().advice.into_iter().find(|advice| advice.title.contains(title)).unwrap()
    }

    pub fn schemas(&self) -> Vec<Schema> {
        self.tables.iter().map(|(name, table)| Schema::of(name, table)).collect()
    }

    pub fn reordered(&self, order: &[usize]) -> Result<Query> {
        reordered(&self.query, &self.schemas(), !self.sizes.is_empty(), order)
    }

    pub fn prefix(&self, order: &[usize]) -> Query {
        reordered_prefix(&self.query, &self.schemas(), !self.sizes.is_empty(), order).unwrap()
    }

    pub fn run(&self, query: &Query) -> Result<Table> {
        let lowering = Lowering::new(&self.tables, read_sql)?;
        lowering.table(&lowering.query(query)?)
    }

    pub fn count(&self, query: &Query) -> Option<u64> {
        Some(self.executed(query).len() as u64)
    }

    pub fn executed(&self, query: &Query) -> Cells {
        let table = self.run(query).unwrap_or_else(|error| panic!("{error}\n{query:?}\nfrom {:?}", self.query));
        let row = |row| {
            let texts = table.columns().iter().map(|column| column.get(row).text());
            let mut cells: Vec<_> = table.names().iter().cloned().zip(texts).collect();
            cells.sort();
            cells
        };
        let mut rows: Vec<_> = (0..table.rows()).map(row).collect();
        rows.sort();
        rows
    }
}

/// A negative number stands for NULL.
pub fn table(name: &str, columns: &[(&str, &[i64])]) -> (String, Table) {
    let column = |numbers: &[i64]| {
        let value = |&number: &i64| if number < 0 { Value::Null } else { Value::BigInt(number) };
        Column::from_values(DataType::BigInt, numbers.iter().map(value))
    };
    (name.to_owned(), Table::new(columns.iter().map(|(name, numbers)| (*name, column(numbers)))).unwrap())
}

pub fn header(name: &str, columns: &[(&str, DataType)]) -> (String, Table) {
    (name.to_owned(), Table::new(columns.iter().map(|(name, data_type)| (*name, Column::new(*data_type)))).unwrap())
}

/// On a column that has one name in both tables.
pub fn join(how: JoinType, table: &str, earlier: &str, column: &str) -> Join {
    Join::new(table, how, vec![Key::new(ColumnRef::of(earlier, column), column)])
}

pub fn sql(text: &str) -> Step {
    Step::Filter(Expr::Sql(text.to_owned()))
}

pub fn select(names: &[&str]) -> Step {
    Step::Select(names.iter().map(|name| ColumnRef::bare(name)).collect())
}

pub fn projects() -> Case {
    let tables = vec![
        table("projects", &[("project_id", &[1, 2, 3]), ("status", &[1, 1, 0])]),
        table("costs", &[("project_id", &[1, 1, 2]), ("cost", &[10, 20, 5])]),
        table("hours", &[("project_id", &[1, 1, 1, 3]), ("hours", &[1, 2, 3, 4])]),
    ];
    Case::new(tables, ["costs", "hours"].map(|name| join(JoinType::Left, name, "projects", "project_id")).into())
}

fn event_joins() -> Vec<Join> {
    let active = Join { only_tests: true, ..join(JoinType::Inner, "active_users", "events", "user_id") };
    vec![join(JoinType::Inner, "sessions", "events", "session_id"), active]
}

pub fn events() -> Case {
    let sessions = [10, 10, 10, 11, 11, 11, 12, 12, 12, 13, 13, 13];
    let tables = vec![
        table("events", &[("session_id", &sessions), ("user_id", &[1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6])]),
        table("sessions", &[("session_id", &[10, 11, 12, 13]), ("minutes", &[4, 31, 9, 17])]),
        table("active_users", &[("user_id", &[2, 9]), ("tier", &[1, 0])]),
    ];
    Case::new(tables, event_joins())
}

pub fn terabytes() -> Case {
    use DataType::{BigInt, Date, String};
    let events =
        [("event_id", BigInt), ("session_id", BigInt), ("user_id", BigInt), ("event_date", Date), ("payload", String)];
    let tables = vec![
        header("events", &events),
        header("sessions", &[("session_id", BigInt), ("duration", BigInt), ("details", String)]),
        header("active_users", &[("user_id", BigInt), ("tier", String)]),
    ];
    let mut case = Case::new(tables, event_joins());
    case.query.joins[0].on[0].statistics = Some(KeyStatistics { distinct: [1e9, 1e9], share: 0.75 });
    case.query.joins[1].on[0].statistics = Some(KeyStatistics { distinct: [5e6, 5e5], share: 0.1 });
    let sizes = [("events", 2e9, 1e12), ("sessions", 1e9, 5e11), ("active_users", 5e5, 1e7)];
    case.sizes = sizes.map(|(name, rows, bytes)| (name.to_owned(), TableSize { rows, bytes, kept: 0.5 })).into();
    case
}
