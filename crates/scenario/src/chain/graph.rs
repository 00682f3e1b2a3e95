//! Which orders of a chain give the same rows.

use joinlens_core::JoinType;

/// One bit for each table, by its written position.
pub type TableSet = u32;
/// Two columns that must be equal, each as its table and its position there.
pub type Equality = [(usize, usize); 2];

/// Tables that are tied by inner joins alone are **free**: they can come in any connected order. Every other table
/// must follow all that its condition names.
#[derive(Debug, Clone)]
pub struct Graph {
    pub hows: Vec<JoinType>,
    /// As written: the second column is that of the table being joined.
    written: Vec<Equality>,
    free: TableSet,
    /// Sets of free tables' columns that are all equal in the result.
    classes: Vec<Vec<(usize, usize)>>,
}

impl Graph {
    /// `carries` says whether `a = b` and `b = c` may be taken to give `a = c`.
    pub(super) fn new(hows: Vec<JoinType>, written: Vec<Equality>, carries: impl Fn(&Equality) -> bool) -> Self {
        let mut graph = Self { hows, written, free: 0, classes: Vec::new() };
        for table in 0..graph.hows.len() {
            let is_free =
                graph.hows[table] == JoinType::Inner && graph.own(table).all(|[(other, _), _]| graph.is_free(other));
            graph.free |= u32::from(is_free) << table;
        }
        for equality in graph
            .written
            .clone()
            .into_iter()
            .filter(|equality| graph.free >> equality[1].0 & 1 == 1 && carries(equality))
        {
            let touched = graph.classes.extract_if(.., |class| equality.iter().any(|column| class.contains(column)));
            let mut class: Vec<_> = touched.flatten().chain(equality).collect();
            joinlens_core::sort_by_key(&mut class, Clone::clone);
            class.dedup();
            graph.classes.push(class);
        }
        // With two columns of one table in a class, a step's rows would depend on the order that led to it.
        graph.classes.retain(|class| class.windows(2).all(|pair| pair[0].0 != pair[1].0));
        graph
    }

    pub fn len(&self) -> usize {
        self.hows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.hows.is_empty()
    }

    pub fn is_free(&self, table: usize) -> bool {
        self.free >> table & 1 == 1
    }

    fn own(&self, table: usize) -> impl Iterator<Item = Equality> {
        self.written.iter().copied().filter(move |[_, own]| own.0 == table)
    }

    /// The equalities that can join a table, with its own column second.
    fn direct(&self, table: usize) -> impl Iterator<Item = Equality> {
        let turned = self.written.iter().filter(move |[earlier, later]| earlier.0 == table && self.is_free(later.0));
        self.own(table).chain(turned.map(|&[earlier, later]| [later, earlier]))
    }

    pub fn neighbours(&self, table: usize) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |&other| self.direct(table).any(|[(tied, _), _]| tied == other))
    }

    /// Whether two columns are equal in every row of the result.
    pub fn are_equal(&self, a: (usize, usize), b: (usize, usize)) -> bool {
        a == b || self.classes.iter().any(|class| class.contains(&a) && class.contains(&b))
    }

    /// The condition that joins a table to those that are there, or `None` if it cannot come next.
    pub fn ties(&self, present: TableSet, table: usize) -> Option<Vec<Equality>> {
        let is_there = |other: usize| present >> other & 1 == 1;
        let mut ties: Vec<Equality> = self.direct(table).filter(|[(other, _), _]| is_there(*other)).collect();
        if !self.is_free(table) {
            return (ties.len() == self.own(table).count()).then_some(ties);
        }
        for class in &self.classes {
            for &own in class.iter().filter(|column| column.0 == table) {
                let is_tied = ties.iter().any(|&[other, tied]| tied == own && class.contains(&other));
                ties.extend(class.iter().find(|column| is_there(column.0) && !is_tied).map(|&other| [other, own]));
            }
        }
        (present == 0 || !ties.is_empty()).then_some(ties)
    }

    /// Every valid order. The written one is first.
    pub fn orders(&self) -> Vec<Vec<usize>> {
        let sets = 1 << self.len();
        let can_follow: Vec<Vec<bool>> = (0..sets)
            .map(|present| {
                (0..self.len()).map(|table| present >> table & 1 == 0 && self.ties(present, table).is_some()).collect()
            })
            .collect();
        let longer = |(order, present): (Vec<usize>, TableSet)| {
            let next = (0..self.len()).filter(|&table| can_follow[present as usize][table]).collect::<Vec<_>>();
            next.into_iter().map(move |table| ([&order[..], &[table]].concat(), present | 1 << table))
        };
        let complete =
            (0..self.len()).fold(vec![(Vec::new(), 0)], |orders, _| orders.into_iter().flat_map(longer).collect());
        complete.into_iter().map(|(order, _)| order).collect()
    }

    /// The tables of a set in some valid order, each with its condition.
    pub fn steps(&self, set: TableSet) -> Option<Vec<(usize, Vec<Equality>)>> {
        let (mut steps, mut present) = (Vec::new(), 0);
        while present != set {
            let next = (0..self.len())
                .filter(|table| (set & !present) >> table & 1 == 1)
                .find_map(|table| Some((table, self.ties(present, table)?)))?;
            present |= 1 << next.0;
            steps.push(next);
        }
        Some(steps)
    }
}
