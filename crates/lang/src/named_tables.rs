//! The tables that a program names, found without running it. A run stops at the first one that is missing.

use joinlens_core::same_name;
use joinlens_frame::column::name_parts;

use crate::script::{self, Form, Node, Val};
use crate::{Language, MAX_SOURCE_BYTES, sql};

/// Their first argument is a DataFrame.
const TAKE_A_FRAME: [&str; 6] = ["join", "crossJoin", "union", "unionAll", "unionByName", "broadcast"];
/// Only a DataFrame has these, or else something that the program has to define.
const FRAME_METHODS: &str = "join crossJoin union unionAll unionByName alias as select selectExpr filter where \
    withColumn withColumnRenamed drop distinct dropDuplicates groupBy hint show count createOrReplaceTempView";
const MAKE_A_VIEW: [&str; 3] = ["createOrReplaceTempView", "createTempView", "registerTempTable"];
const NO_TABLES: [&str; 4] = ["spark", "F", "functions", "Window"];

#[derive(Default)]
pub(crate) struct Names {
    pub read: Vec<String>,
    /// Views and WITH queries.
    pub defined: Vec<String>,
}

/// Each once, in the order of the text. Code that cannot be parsed names none.
pub fn named_tables(source: &str, language: Language) -> Vec<String> {
    if source.len() > MAX_SOURCE_BYTES {
        return Vec::new();
    }
    let source = crate::normalised(source);
    let mut names = Names::default();
    if language == Language::Sql {
        sql::find_tables(&source, &mut names);
    } else if let Ok(program) = script::parse(&source, language) {
        let mut variables = NO_TABLES.map(str::to_owned).to_vec();
        find_variables(&program, &mut variables);
        find_tables(&program, &variables, &mut names);
    }
    let mut tables = Vec::<String>::new();
    for name in names.read {
        if !names.defined.iter().chain(&tables).any(|known| same_name(known, &name)) {
            tables.push(name);
        }
    }
    tables
}

/// All that the program assigns or imports, but for `orders = orders.filter(…)`, which reads a table first.
fn find_variables(node: &Node, variables: &mut Vec<String>) {
    fn names_in(pattern: &Node, variables: &mut Vec<String>) {
        if let Form::Name(name) = &pattern.form {
            variables.push(name.clone());
        }
        pattern.parts.iter().for_each(|part| names_in(part, variables));
    }
    match &node.form {
        Form::Assign(_) if is_first_read_by(&node.parts[0], &node.parts[1]) => {}
        Form::Assign(_) | Form::Lambda | Form::For { .. } => names_in(&node.parts[0], variables),
        Form::Import { name, .. } => variables.extend(name.clone()),
        _ => {}
    }
    node.parts.iter().for_each(|part| find_variables(part, variables));
}

fn is_first_read_by(pattern: &Node, value: &Node) -> bool {
    let first = std::iter::successors(Some(value), |node| node.parts.first()).last();
    matches!((&pattern.form, first.map(|first| &first.form)), (Form::Name(a), Some(Form::Name(b))) if a == b)
}

fn find_tables(node: &Node, variables: &[String], names: &mut Names) {
    let free_name = |node: &Node| match &node.form {
        Form::Name(name) if !variables.contains(name) => Some(name.clone()),
        _ => None,
    };
    if let Form::Member(method) = &node.form
        && FRAME_METHODS.split_whitespace().any(|known| known == method)
    {
        names.read.extend(free_name(&node.parts[0]));
    }
    node.parts.iter().for_each(|part| find_tables(part, variables, names));
    let (Form::Call, [callee, argument, ..]) = (&node.form, &node.parts[..]) else { return };
    let (Form::Member(method) | Form::Name(method)) = &callee.form else { return };
    match (method.as_str(), written_text(argument)) {
        ("sql", Some(text)) => sql::find_tables(&text, names),
        ("table", Some(text)) => names.read.extend(name_parts(&text).map(|parts| parts.join("."))),
        (method, Some(text)) if MAKE_A_VIEW.contains(&method) => names.defined.push(text),
        (method, _) if TAKE_A_FRAME.contains(&method) => names.read.extend(free_name(argument)),
        _ => {}
    }
}

/// The text of a literal. A hole in a template stands as a number, which is no table's name.
fn written_text(node: &Node) -> Option<String> {
    match &node.form {
        Form::Value(Val::Text(text, _)) => Some(text.to_string()),
        Form::Template => Some(node.parts.iter().map(|part| written_text(part).unwrap_or(" 0 ".to_owned())).collect()),
        Form::Member(name) if name == "stripMargin" => written_text(&node.parts[0]),
        _ => None,
    }
}
