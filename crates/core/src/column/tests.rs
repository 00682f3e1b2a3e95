use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::{Code, Column, Condition, DataType, Distinct, Error, Join, JoinType, Page, PageCache, Table, Value};

const ROWS: usize = 1000;
const PAGE_ROWS: usize = 90;

fn samples() -> Vec<Column> {
    let texts: Vec<String> = (0..ROWS).map(|row| "é".repeat(row % 23)).collect();
    let decimal = DataType::Decimal { precision: 30, scale: 2 };
    let value = |data_type, row: usize| match data_type {
        _ if row % 7 == 3 && row < 800 => Value::Null,
        DataType::Int => Value::Int(row as i32 % 40 - 9),
        DataType::BigInt => Value::BigInt((row as i64 - 500).max(0) << 30),
        DataType::Double => Value::Double(row as f64 / 8.0),
        DataType::String => Value::String(&texts[row]),
        _ => Value::Decimal { unscaled: (row as i128) << 70, scale: 2 },
    };
    let column = |data_type| Column::from_values(data_type, (0..ROWS).map(|row| value(data_type, row)));
    [DataType::Int, DataType::BigInt, DataType::Double, DataType::String, decimal].map(column).into()
}

/// A file that counts the pages that it is asked for, and can be made unreadable.
#[derive(Default)]
struct File {
    reads: AtomicUsize,
    is_gone: AtomicBool,
}

fn deferred(values: &Column, cache: &Arc<PageCache>) -> (Arc<Column>, Arc<File>) {
    let file = Arc::new(File::default());
    let source = file.clone();
    let values = values.clone();
    let column = Column::deferred(values.data_type(), values.len(), cache, move |row| {
        if source.is_gone.load(Relaxed) {
            return Err(Error::new(Code::FileUnreadable, "Gone."));
        }
        source.reads.fetch_add(1, Relaxed);
        let page_rows = PAGE_ROWS.max(values.len() / 100);
        let first = row - row % page_rows;
        Ok(Page { first, values: Arc::new(values.slice(first..values.len().min(first + page_rows))) })
    });
    (Arc::new(column), file)
}

fn values(column: &Column) -> Vec<Value<'_>> {
    column.iter().collect()
}

#[test]
fn flat_bytes_give_the_same_column_and_no_part_of_them_does() {
    for column in samples().into_iter().chain([Column::nulls(DataType::Void, 3), Column::new(DataType::Date)]) {
        let bytes = column.to_bytes();
        let copy = Column::from_bytes(&bytes).unwrap();
        assert_eq!(
            (copy.data_type(), copy.bounds, values(&copy)),
            (column.data_type(), column.bounds, values(&column))
        );
        assert!(Column::from_bytes(&bytes[..bytes.len() - 1]).is_err());
    }
}

#[test]
fn a_deferred_column_answers_as_one_in_memory() {
    let rows: Arc<[u32]> = [999, 3, Column::NO_ROW, 90, 89, 999, 512].into();
    for (column, budget) in samples().iter().flat_map(|column| [(column, 0), (column, usize::MAX)]) {
        let (lazy, _) = deferred(column, &Arc::new(PageCache::new(budget)));
        let all = values(column);
        let taken: Vec<_> = rows.iter().map(|&row| all.get(row as usize).copied().unwrap_or(Value::Null)).collect();
        assert_eq!(values(&column.take(&rows)), taken);
        assert_eq!(values(&lazy.take(&rows)), taken);
        assert_eq!(values(&lazy.selected(&rows)), taken);
        assert_eq!(values(&lazy.slice(85..300)), all[85..300]);
        lazy.scan(|row, value| assert_eq!(value, all[row]));
        assert_eq!(values(&lazy), all);
        assert_eq!(values(&lazy.whole()), all);
        assert!(lazy.has_nulls() && lazy.is_null(3) && !lazy.is_null(4));

        let runs = [5..900, 0..0, 2..3, 100..1000];
        let spliced = Column::spliced(column.data_type(), runs.clone().map(|run| (lazy.clone(), run)).into());
        assert!(spliced.is_deferred());
        assert_eq!(values(&spliced), runs.map(|run| &all[run]).concat());
    }
}

#[test]
fn only_what_is_asked_for_is_decoded_and_only_a_key_stays() {
    let cache = Arc::new(PageCache::new(0));
    let [(key, key_file), (other, other_file)] = [0, 3].map(|at| deferred(&samples()[at], &cache));
    let table = Table::new([("key", key.clone()), ("other", other.clone())]).unwrap();
    let join = Join::new(&table, &table, &Condition::using(["key"])).unwrap();
    assert_eq!(key_file.reads.load(Relaxed), ROWS.div_ceil(PAGE_ROWS));
    assert_eq!(other_file.reads.load(Relaxed), 0);

    let view = join.view(JoinType::Semi);
    view.values(view.window(0, 1)[0]);
    assert_eq!(other_file.reads.load(Relaxed), 1);
    other.scan(|_, _| {});
    assert!(key.is_at_hand() && !other.is_at_hand());
    drop((view, join));
    assert!(!key.is_at_hand());
}

#[test]
fn reading_in_no_order_stops_decoding_a_page_for_each_row() {
    let rows = 200_000;
    let cache = Arc::new(PageCache::new(0));
    let (column, _) = deferred(&Column::bigints(0..rows), &cache);
    for row in (0..rows / 50).map(|step| step * 7919 % rows) {
        assert_eq!(column.get(row as usize), Value::BigInt(row));
    }
    assert!(column.is_at_hand());
    cache.end_request().unwrap();
    assert!(!column.is_at_hand());
}

#[test]
fn distinct_rows_of_deferred_columns_are_the_same_and_stay_deferred() {
    let cache = Arc::new(PageCache::default());
    let rows: Vec<u32> = (0..ROWS as u32).map(|row| row * 37 % 600).collect();
    let columns: Vec<Column> = samples().iter().map(|column| column.take(&rows)).collect();
    let lazy = Distinct::new(&Table::new(columns.iter().map(|column| ("c", deferred(column, &cache).0))).unwrap());
    let plain = Distinct::new(&Table::new(columns.into_iter().map(|column| ("c", column))).unwrap());
    assert!(plain.table().rows() < 600);
    for (lazy, plain) in lazy.table().columns().iter().zip(plain.table().columns()) {
        assert!(lazy.is_deferred());
        assert_eq!(values(lazy), values(plain));
    }
}

#[test]
fn a_failure_is_recorded_and_its_nulls_are_not_kept() {
    let cache = Arc::new(PageCache::default());
    let text = &samples()[3];
    let (column, file) = deferred(text, &cache);
    let selected = column.selected(&[1].into());
    file.is_gone.store(true, Relaxed);
    assert_eq!([selected.get(0), column.get(1), column.whole().get(1)], [Value::Null; 3]);
    assert!(column.try_whole().is_err());
    assert_eq!(cache.end_request().unwrap_err().code, Code::FileUnreadable);

    file.is_gone.store(false, Relaxed);
    assert_eq!([selected.get(0), column.get(1), column.whole().get(1)], [text.get(1); 3]);
    assert_eq!(cache.end_request(), Ok(()));
}
