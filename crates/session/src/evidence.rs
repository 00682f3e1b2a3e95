//! What the user takes away from a join: a report for a ticket, or a small example. Only the full engine makes them.

use joinlens_document::Document;
use serde::{Deserialize, Serialize};

use crate::Scene;
use crate::audit::AuditRequest;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TicketRequest {
    pub title: String,
    pub audit: AuditRequest,
    /// Of the query's joins. A program has its own.
    pub scenes: Vec<Scene>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExampleRequest {
    pub scene: Scene,
    pub is_masked: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub document: Document,
    /// The titles of the join's findings that the example has too, and of those that it lacks.
    pub kept: Vec<String>,
    pub lost: Vec<String>,
}

impl TicketRequest {
    pub fn of(document: &Document) -> Self {
        let joins = if document.audited().is_some() { 0 } else { document.query().joins.len() };
        let scenes = (0..joins).map(|join| Scene::of(document, join)).collect();
        Self { title: document.title(), audit: AuditRequest::of(document), scenes }
    }
}
