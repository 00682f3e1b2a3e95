//! The site's shell: the address, autosave, the header and the theme.

mod address;
mod drafts;
mod examples;
mod listeners;
mod menu;
#[cfg(feature = "opening")]
pub mod opening;
mod saving;
mod storage;
mod theme;
mod view;
mod workspace;

use std::rc::Rc;

pub use examples::{EXAMPLES, LabExample};
use view::{SiteView, SiteViewProps};
use web_sys::Element;
use workspace::Workspace;
use yew::Renderer;

use crate::client::Client;
use crate::services::{Parts, Services};

const OUTDATED: &str = "JoinLens has been updated since this page was loaded. Reload the page to go on.";

/// The running site. It lasts as long as the page.
pub struct Site(Rc<Workspace>);

impl Site {
    pub fn mount(root: Element, client: Client, parts: Parts) -> Self {
        let client = Rc::new(client);
        let workspace = Workspace::start(client.clone());
        let opener = listeners::listen(&workspace);
        let services = Services { client, shell: workspace.clone(), parts };
        Renderer::<SiteView>::with_root_and_props(
            root,
            SiteViewProps { workspace: workspace.clone(), services, opener },
        )
        .render();
        Self(workspace)
    }

    /// The files that this page would still fetch are gone from the server.
    pub fn note_new_release(&self) {
        self.0.tell(Some(OUTDATED.to_owned()));
    }
}
