//! Which table can be joined next, and on what condition.

use joinlens_core::JoinType;
use joinlens_query::{KeyStatistics, MAX_LAB_INPUTS};

/// Some of a query's inputs, by their positions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct TableSet(u32);

impl TableSet {
    /// The number of possible sets.
    pub const COUNT: usize = 1 << MAX_LAB_INPUTS;

    pub fn of(table: usize) -> Self {
        Self(1 << table)
    }

    pub fn with(self, table: usize) -> Self {
        Self(self.0 | 1 << table)
    }

    pub fn has(self, table: usize) -> bool {
        self.0 >> table & 1 == 1
    }

    pub fn has_all(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Its table, if it has exactly one.
    pub fn only(self) -> Option<usize> {
        self.0.is_power_of_two().then(|| self.0.ilog2() as usize)
    }

    pub fn tables(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..MAX_LAB_INPUTS).filter(move |&table| self.has(table))
    }

    /// A number below [`COUNT`](Self::COUNT) that no other set has.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl FromIterator<usize> for TableSet {
    fn from_iter<I: IntoIterator<Item = usize>>(tables: I) -> Self {
        tables.into_iter().fold(Self::default(), Self::with)
    }
}

/// A column that some join compares. `column` counts among its table's key columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeyColumn {
    pub table: usize,
    pub column: usize,
}

/// A column of the rows so far that must equal one of the table being joined.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Equality {
    pub left: KeyColumn,
    pub right: KeyColumn,
    pub statistics: Option<KeyStatistics>,
}

impl Equality {
    pub fn columns(self) -> [KeyColumn; 2] {
        [self.left, self.right]
    }

    fn reversed(self) -> Self {
        Self { left: self.right, right: self.left, statistics: self.statistics.map(KeyStatistics::reversed) }
    }
}

/// One table of the graph.
#[derive(Debug, Clone)]
pub struct Vertex {
    pub how: JoinType,
    /// Its condition, as written.
    pub equalities: Vec<Equality>,
    /// A **free** table is inner-joined to other free ones. It takes whichever of their equalities connect it to the
    /// tables that are there. Any other table keeps its own condition, and is never first.
    pub is_free: bool,
    /// The tables that must be there before it.
    pub follows: TableSet,
}

#[derive(Debug, Clone)]
pub struct Graph {
    pub vertices: Vec<Vertex>,
    /// Sets of free tables' columns that are all equal in the result, each in the order of its tables.
    classes: Vec<Vec<KeyColumn>>,
    /// Whether `a = b` and `b = c` connect `a` to `c`.
    is_transitive: bool,
}

impl Graph {
    /// `has_one_type` says whether an equality compares its columns as they are, with no cast.
    pub fn new(vertices: Vec<Vertex>, is_transitive: bool, has_one_type: impl Fn(&Equality) -> bool) -> Self {
        let of_free = vertices.iter().filter(|vertex| vertex.is_free).flat_map(|vertex| &vertex.equalities);
        let plain: Vec<&Equality> = of_free.filter(|equality| has_one_type(equality)).collect();
        let mut classes: Vec<Vec<KeyColumn>> = Vec::new();
        for columns in plain.iter().map(|equality| equality.columns()) {
            let touched = classes.extract_if(.., |class| columns.iter().any(|column| class.contains(column)));
            let mut class: Vec<_> = touched.flatten().chain(columns).collect();
            joinlens_core::sort_by_key(&mut class, Clone::clone);
            class.dedup();
            classes.push(class);
        }
        // With two columns of one table in a class, a step's rows would depend on the order that led to it.
        classes.retain(|class| class.windows(2).all(|pair| pair[0].table != pair[1].table));
        // The written order must gain no equality, or its counts would not be those of the query.
        classes.retain(|class| class[1..].iter().all(|&column| plain.iter().any(|equality| equality.right == column)));
        Self { vertices, classes, is_transitive }
    }

    pub fn is_free(&self, table: usize) -> bool {
        self.vertices[table].is_free
    }

    /// The written equalities that can join a table.
    pub fn direct(&self, table: usize) -> impl Iterator<Item = Equality> {
        let of_free = self.vertices.iter().filter(|vertex| vertex.is_free).flat_map(|vertex| &vertex.equalities);
        let reversed = of_free.filter(move |equality| equality.left.table == table).map(|equality| equality.reversed());
        self.vertices[table].equalities.iter().copied().chain(reversed)
    }

    /// Whether two columns are equal in every row of the result.
    pub fn are_equal(&self, a: KeyColumn, b: KeyColumn) -> bool {
        a == b || self.classes.iter().any(|class| class.contains(&a) && class.contains(&b))
    }

    /// The condition that joins a table to those that are there.
    pub fn condition(&self, present: TableSet, table: usize) -> Vec<Equality> {
        let mut condition: Vec<_> = self.direct(table).filter(|equality| present.has(equality.left.table)).collect();
        if !self.is_transitive {
            return condition;
        }
        for class in &self.classes {
            let Some(&right) = class.iter().find(|column| column.table == table) else { continue };
            let Some(&left) = class.iter().find(|column| present.has(column.table)) else { continue };
            if !condition.iter().any(|equality| equality.right == right && class.contains(&equality.left)) {
                condition.push(Equality { left, right, statistics: None });
            }
        }
        condition
    }

    /// Whether a table can come next. Only one that was written with no key may make a cross product.
    pub fn can_follow(&self, present: TableSet, table: usize) -> bool {
        let vertex = &self.vertices[table];
        if present.has(table) || !present.has_all(vertex.follows) {
            return false;
        }
        if present.is_empty() {
            return vertex.is_free;
        }
        let is_keyless = table > 0 && vertex.equalities.is_empty();
        !vertex.is_free || is_keyless || !self.condition(present, table).is_empty()
    }

    /// Every valid order. The written one is first.
    pub fn orders(&self) -> Vec<Vec<usize>> {
        let mut followers: Vec<Option<TableSet>> = vec![None; TableSet::COUNT];
        let mut orders = vec![Vec::new()];
        for _ in &self.vertices {
            let mut longer = Vec::new();
            for order in orders {
                let present: TableSet = order.iter().copied().collect();
                let next = followers[present.index()].get_or_insert_with(|| {
                    (0..self.vertices.len()).filter(|&table| self.can_follow(present, table)).collect()
                });
                longer.extend(next.tables().map(|table| [&order[..], &[table]].concat()));
            }
            orders = longer;
        }
        orders
    }

    /// The tables of a set in some order, with no cross product that can be avoided.
    pub fn order_of(&self, set: TableSet) -> Vec<usize> {
        let mut order = Vec::new();
        let mut present = TableSet::default();
        while let Some(first) = set.tables().find(|&table| !present.has(table)) {
            let next = set.tables().find(|&table| self.can_follow(present, table)).unwrap_or(first);
            order.push(next);
            present = present.with(next);
        }
        order
    }
}
