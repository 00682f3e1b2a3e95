//! Decides where tables go in the document, and on which keys they are joined.

use std::rc::Rc;

use joinlens_core::{Code, Connection, JoinType, Result, Side, same_name};
use joinlens_document::{Action, Document, Edit, Sheet};
use joinlens_query::{ColumnRef, JoinEdit, Key, Language};
use joinlens_session::picture::PictureRequest;
use joinlens_session::{Connect, Scene};
use yew::platform::spawn_local;

use super::incoming::Origin;
use super::reading::Opened;
use super::{Batch, Opener, Target};

/// Edits, and the document that they give.
struct Plan {
    document: Document,
    edits: Vec<Edit>,
}

impl Plan {
    fn add(&mut self, edit: Edit) -> Result<()> {
        self.document = self.document.edited(&edit)?;
        self.edits.push(edit);
        Ok(())
    }
}

fn input_named(document: &Document, name: &str) -> Option<usize> {
    (0..document.query().input_count()).find(|&input| same_name(&document.sheet(input).name, name))
}

/// The input that waits for this table, because a link left its rows out.
pub(super) fn waiting_input(document: &Document, target: Target, name: &str) -> Option<usize> {
    let input = match target {
        Target::Input(input) => Some(input).filter(|&input| input < document.query().input_count()),
        Target::NewJoin | Target::Anywhere => input_named(document, name),
    };
    input.filter(|&input| document.sheet(input).left_out.is_some())
}

/// The inputs that still have a table of the opening page, which only stands in for the user's own.
fn stand_ins(document: &Document) -> Vec<usize> {
    let opening = Document::opening();
    (0..document.query().input_count()).filter(|&input| opening.tables().contains(document.sheet(input))).collect()
}

fn is_named_in_code(document: &Document, name: &str) -> bool {
    let mut programs = Language::ALL.into_iter().filter_map(|language| document.code(language));
    programs.any(|code| code.to_lowercase().contains(&name.to_lowercase()))
}

impl Opener {
    pub(super) async fn edits_for(&self, target: Target, opened: &[Opened]) -> Result<Vec<Edit>> {
        let document = self.store.document();
        let mut plan = Plan { document: Document::clone(&document), edits: Vec::new() };
        let sheets: Vec<Rc<Sheet>> = opened.iter().map(|table| table.sheet.clone()).collect();
        let is_known = |sheet: &Rc<Sheet>| input_named(&document, &sheet.name).is_some();
        let is_wanted = |sheet: &Rc<Sheet>| is_known(sheet) || is_named_in_code(&document, &sheet.name);
        let stand_ins = stand_ins(&document);
        let is_untouched = stand_ins.len() == document.query().input_count();
        let awaits_rows = document.tables().iter().any(|sheet| sheet.left_out.is_some());
        match (target, opened) {
            (_, []) => {}
            (Target::Input(input), [only]) => self.replace(&mut plan, input, only).await?,
            _ if document.is_estimated() => plan.add(Edit::AddTables(sheets))?,
            (_, [_, _, ..]) if is_untouched => self.start_over(&mut plan, opened).await?,
            (Target::NewJoin, _) => self.add_joins(&mut plan, &sheets).await?,
            _ if sheets.iter().all(is_wanted) => self.fit_in(&mut plan, opened).await?,
            (_, [only]) => match stand_ins.first() {
                Some(&input) => self.replace(&mut plan, input, only).await?,
                None => self.ask_where(&document, only),
            },
            (_, [first, second]) if awaits_rows && document.query().joins.len() == 1 => {
                let is_swapped = input_named(&document, &first.sheet.name) == Some(1)
                    || input_named(&document, &second.sheet.name) == Some(0);
                let [left, right] = if is_swapped { [second, first] } else { [first, second] };
                plan.add(Edit::ReplaceTable(0, left.sheet.clone()))?;
                self.replace(&mut plan, 1, right).await?;
            }
            _ => self.start_over(&mut plan, opened).await?,
        }
        Ok(plan.edits)
    }

    /// Joins a table that the document has once more, or a new one.
    pub fn add_join(&self, sheet: Rc<Sheet>) {
        let opener = self.clone();
        let id = self.store.id();
        spawn_local(async move {
            let mut plan = Plan { document: Document::clone(&opener.store.document()), edits: Vec::new() };
            match opener.add_joins(&mut plan, &[sheet]).await {
                Ok(()) => opener.store.dispatch(Action::Late { id, edits: plan.edits }),
                Err(error) => opener.store.refuse(error),
            }
        });
    }

    fn ask_where(&self, document: &Document, Opened { incoming, .. }: &Opened) {
        let choice = |label: String, target| (label, Batch { target, tables: vec![incoming.clone()] });
        let instead = |input| choice(format!("In place of {}", document.sheet(input).name), Target::Input(input));
        let mut choices = vec![choice("Add it as a join".to_owned(), Target::NewJoin)];
        if document.query().joins.len() == 1 {
            choices.extend([0, 1].map(instead));
        }
        self.tell(format!("{} has no place yet. Where does it go?", incoming.title()), choices);
    }

    /// The join keeps its keys if the new table has them, and else gets the likeliest.
    async fn replace(&self, plan: &mut Plan, input: usize, table: &Opened) -> Result<()> {
        plan.add(match table.incoming.origin {
            Origin::Again(_) => Edit::Reread(input, table.sheet.clone()),
            _ => Edit::ReplaceTable(input, table.sheet.clone()),
        })?;
        self.mend_keys(plan, input.saturating_sub(1)).await
    }

    async fn mend_keys(&self, plan: &mut Plan, join: usize) -> Result<()> {
        let document = &plan.document;
        let Some(own) = document.query().joins.get(join) else { return Ok(()) };
        let scopes = [document.left_scope(join), document.right_scope(join)];
        let exists = |key: &Key| {
            scopes[Side::Left].find(&key.left).is_some()
                && scopes[Side::Right].find(&ColumnRef::bare(&key.right)).is_some()
        };
        let keeps_time =
            own.time.as_ref().map(|time| time.columns().all(|(side, column)| scopes[side].find(column).is_some()));
        let keeps_keys = own.on.iter().all(exists) && (!own.on.is_empty() || keeps_time == Some(true));
        if keeps_time == Some(false) {
            plan.add(Edit::Join(join, JoinEdit::SetTime(None)))?;
        }
        if keeps_keys {
            return Ok(());
        }
        let request = PictureRequest::of(Scene::of(&plan.document, join));
        let likeliest = match self.client.picture(&request, &self.reporter()).await {
            Err(error) if error.code == Code::Cancelled => return Err(error),
            picture => picture.ok().and_then(|picture| picture.suggestions.into_iter().next()),
        };
        likeliest.map_or(Ok(()), |key| plan.add(Edit::Join(join, JoinEdit::SetKeys(key.on))))
    }

    /// Each table takes the place of its namesake, or else of a stand-in, or else is joined last.
    async fn fit_in(&self, plan: &mut Plan, opened: &[Opened]) -> Result<()> {
        let mut replaced = Vec::new();
        let mut added = Vec::new();
        for Opened { sheet, .. } in opened {
            let unused = |&input: &usize| !is_named_in_code(&plan.document, &plan.document.sheet(input).name);
            let stand_in = || stand_ins(&plan.document).into_iter().find(unused);
            match input_named(&plan.document, &sheet.name).or_else(stand_in) {
                Some(input) => {
                    plan.add(Edit::ReplaceTable(input, sheet.clone()))?;
                    replaced.push(input);
                }
                None => added.push(sheet.clone()),
            }
        }
        for input in replaced {
            self.mend_keys(plan, input.saturating_sub(1)).await?;
        }
        self.add_joins(plan, &added).await
    }

    /// These tables take the place of all the others. Pasted ones stay in the order of their text.
    async fn start_over(&self, plan: &mut Plan, opened: &[Opened]) -> Result<()> {
        let sheets: Vec<Rc<Sheet>> = opened.iter().map(|table| table.sheet.clone()).collect();
        let is_pasted = opened.iter().all(|table| matches!(table.incoming.origin, Origin::Paste { .. }));
        let mut order = self.connect(&sheets, usize::from(is_pasted)).await?;
        if is_pasted {
            order.insert(0, Connection { table: 0, key: None });
        }
        let [first, second, later @ ..] = &order[..] else { return Ok(()) };
        plan.add(Edit::StartWith([first, second].map(|step| sheets[step.table].clone())))?;
        if let Some((_, on)) = &second.key {
            plan.add(Edit::Join(0, JoinEdit::SetKeys(on.clone())))?;
        }
        if !later.is_empty() {
            plan.add(Edit::Join(0, JoinEdit::SetHow(JoinType::Inner)))?;
        }
        join_in_order(plan, &sheets, vec![first.table, second.table], later)
    }

    async fn add_joins(&self, plan: &mut Plan, added: &[Rc<Sheet>]) -> Result<()> {
        if added.is_empty() {
            return Ok(());
        }
        let joined = plan.document.query().input_count();
        let mut sheets: Vec<Rc<Sheet>> = (0..joined).map(|input| plan.document.sheet(input).clone()).collect();
        sheets.extend_from_slice(added);
        let order = self.connect(&sheets, joined).await?;
        join_in_order(plan, &sheets, (0..joined).collect(), &order)
    }

    async fn connect(&self, sheets: &[Rc<Sheet>], joined: usize) -> Result<Vec<Connection>> {
        self.client.ask_with(&Connect { tables: sheets.to_vec(), joined }, &self.reporter()).await
    }
}

/// `inputs` has, for each input of the query, its position among the sheets.
fn join_in_order(plan: &mut Plan, sheets: &[Rc<Sheet>], mut inputs: Vec<usize>, order: &[Connection]) -> Result<()> {
    for Connection { table, key } in order {
        let on_input = |(earlier, on): (usize, _)| Some((inputs.iter().position(|&own| own == earlier)?, on));
        plan.add(Edit::AddJoin(sheets[*table].clone(), key.clone().and_then(on_input)))?;
        inputs.push(*table);
    }
    Ok(())
}
