//! A physical plan as `explain` prints it.

use joinlens_core::{DataType, Side};
use joinlens_plan::Expr;

use super::Settings;
use super::logical::{LogicalPlan, Node};
use super::physical::{Kind, Operator, Strategy};
use super::text::{join_name, tree};

impl Strategy {
    pub fn name(self) -> &'static str {
        match self {
            Self::BroadcastHash(_) => "BroadcastHashJoin",
            Self::ShuffledHash(_) => "ShuffledHashJoin",
            Self::NestedLoop(_) => "BroadcastNestedLoopJoin",
            Self::SortMerge => "SortMergeJoin",
            Self::Cartesian => "CartesianProduct",
        }
    }

    pub fn built(self) -> Option<Side> {
        if let Self::BroadcastHash(side) | Self::ShuffledHash(side) | Self::NestedLoop(side) = self {
            Some(side)
        } else {
            None
        }
    }
}

/// One operator in words.
struct Words {
    /// Its line in the simple form, its line in the formatted one, and its block there.
    line: String,
    title: String,
    block: Vec<String>,
}

struct Printer<'a> {
    logical: &'a LogicalPlan,
    settings: &'a Settings,
    blocks: Vec<String>,
}

fn counted(label: &str, items: &[String]) -> String {
    format!("{label} [{}]: [{}]", items.len(), items.join(", "))
}

impl Printer<'_> {
    fn texts(&self, exprs: &[Expr]) -> Vec<String> {
        exprs.iter().map(|expr| self.logical.text(expr, true)).collect()
    }

    fn names(&self, node: &Node) -> Vec<String> {
        node.output().into_iter().map(|attribute| self.logical.name(attribute, true)).collect()
    }

    fn words(&self, operator: &Operator<'_>) -> Words {
        let logical = self.logical;
        let input = operator.inputs.first().map(|input| counted("Input", &self.names(input.node))).unwrap_or_default();
        let with_arguments = |title: &str, arguments: String| Words {
            line: format!("{title} {arguments}"),
            title: title.to_owned(),
            block: vec![input.clone(), format!("Arguments: {arguments}")],
        };
        match (&operator.kind, operator.node) {
            (Kind::Sort(keys), _) => with_arguments(
                "Sort",
                format!("[{} ASC NULLS FIRST], false, 0", self.texts(keys).join(" ASC NULLS FIRST, ")),
            ),
            (Kind::Exchange(keys), _) => with_arguments(
                "Exchange",
                format!(
                    "hashpartitioning({}, {}), ENSURE_REQUIREMENTS",
                    self.texts(keys).join(", "),
                    self.settings.partitions
                ),
            ),
            (Kind::Broadcast(keys), _) if keys.is_empty() => {
                with_arguments("BroadcastExchange", "IdentityBroadcastMode".to_owned())
            }
            (Kind::Broadcast(keys), node) => {
                let key = |key: &Expr| match node.output().iter().position(|&attribute| key.slot() == Some(attribute)) {
                    Some(at) => format!(
                        "input[{at}, {}, {}]",
                        key.data_type,
                        matches!(node, Node::Project(..) | Node::Scan(..))
                    ),
                    None => logical.text(key, true),
                };
                let keys = keys.iter().map(|own| {
                    if own.data_type == DataType::Int && keys.len() == 1 {
                        format!("cast({} as bigint)", key(own))
                    } else {
                        key(own)
                    }
                });
                with_arguments(
                    "BroadcastExchange",
                    format!("HashedRelationBroadcastMode(List({}),false)", keys.collect::<Vec<_>>().join(", ")),
                )
            }
            (&Kind::Join(strategy), Node::Join(join)) => {
                let pairs = join.compared_keys();
                let (_, others) = join.keys();
                let name = strategy.name();
                let how = join_name(join.how);
                let keys =
                    Side::BOTH.map(|side| pairs.iter().map(|pair| logical.text(&pair[side], true)).collect::<Vec<_>>());
                let condition = logical.conjunction(&others, true);
                let built = strategy.built().map(|side| format!("Build{side:?}"));
                let listed = keys.each_ref().map(|keys| Some(format!("[{}]", keys.join(", "))));
                let arguments = match strategy {
                    Strategy::Cartesian => vec![condition.clone()],
                    Strategy::NestedLoop(_) => vec![built.clone(), Some(how.to_owned()), condition.clone()],
                    _ => [
                        listed.to_vec(),
                        vec![
                            Some(how.to_owned()),
                            built.clone(),
                            condition.clone(),
                            matches!(strategy, Strategy::BroadcastHash(_)).then(|| "false, false".to_owned()),
                        ],
                    ]
                    .concat(),
                };
                let key_lines = ["Left keys", "Right keys"]
                    .into_iter()
                    .zip(&keys)
                    .filter(|(_, keys)| !keys.is_empty())
                    .map(|(label, keys)| counted(label, keys));
                Words {
                    line: format!("{name} {}", arguments.into_iter().flatten().collect::<Vec<_>>().join(", "))
                        .trim_end()
                        .to_owned(),
                    title: format!("{name} {how} {}", built.unwrap_or_default()).trim_end().to_owned(),
                    block: key_lines
                        .chain([
                            format!("Join type: {how}"),
                            format!("Join condition: {}", condition.as_deref().unwrap_or("None")),
                        ])
                        .collect(),
                }
            }
            (_, Node::Filter(conditions, _)) => {
                let condition = logical.conjunction(conditions, true).unwrap_or_default();
                Words {
                    line: format!("Filter {condition}"),
                    title: "Filter".to_owned(),
                    block: vec![input, format!("Condition : {condition}")],
                }
            }
            (_, Node::Project(items, _)) => {
                let items = logical.items(items, true);
                Words {
                    line: format!("Project [{}]", items.join(", ")),
                    title: "Project".to_owned(),
                    block: vec![counted("Output", &items), input],
                }
            }
            (_, node) => {
                let relation = &logical.relations[node.relations()[0]];
                let names = self.names(node);
                let title = relation.statistics.as_ref().map_or("Scan ExistingRDD".to_owned(), |_| {
                    format!("Scan parquet spark_catalog.default.{}", relation.name)
                });
                let line =
                    format!("{}{title}[{}]", if relation.statistics.is_some() { "File" } else { "" }, names.join(","));
                Words { line, title, block: vec![counted("Output", &names)] }
            }
        }
    }

    /// Formatted, each operator gets its number after those below it.
    fn draw(&mut self, words: Words, inputs: Vec<String>, is_formatted: bool) -> String {
        let name = if words.title.starts_with("Scan") {
            &words.title
        } else {
            words.title.split(' ').next().unwrap_or_default()
        };
        self.blocks.push(format!("({}) {name}\n{}\n", self.blocks.len() + 1, words.block.join("\n")));
        tree(if is_formatted { format!("{} ({})", words.title, self.blocks.len()) } else { words.line }, inputs)
    }

    fn operator(&mut self, operator: &Operator<'_>, is_formatted: bool) -> String {
        let inputs = operator.inputs.iter().map(|input| self.operator(input, is_formatted)).collect();
        self.draw(self.words(operator), inputs, is_formatted)
    }
}

impl Operator<'_> {
    pub fn explain(&self, logical: &LogicalPlan, settings: &Settings, is_formatted: bool) -> String {
        let mut printer = Printer { logical, settings, blocks: Vec::new() };
        let mut text = printer.operator(self, is_formatted);
        if settings.switches.adaptive && self.joins().iter().any(|run| run.planned != Strategy::Cartesian) {
            let block = vec![counted("Output", &printer.names(self.node)), "Arguments: isFinalPlan=false".to_owned()];
            text = printer.draw(
                Words {
                    line: "AdaptiveSparkPlan isFinalPlan=false".to_owned(),
                    title: "AdaptiveSparkPlan".to_owned(),
                    block,
                },
                vec![text],
                is_formatted,
            );
        }
        format!(
            "== Physical Plan ==\n{text}{}\n",
            if is_formatted { format!("\n\n{}", printer.blocks.join("\n")) } else { String::new() }
        )
    }
}
