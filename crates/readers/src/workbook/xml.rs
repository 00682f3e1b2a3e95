//! A walk over an XML document, by local names.

use std::io::BufRead;
use std::str::FromStr;

use joinlens_core::Result;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::unreadable;

pub(super) enum Node<'a> {
    Open(&'a str, Attributes<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub(super) struct Attributes<'a>(BytesStart<'a>);

impl Attributes<'_> {
    pub fn kept(self) -> Attributes<'static> {
        Attributes(self.0.into_owned())
    }

    pub fn text(&self, name: &str) -> Option<String> {
        let mut all = self.0.attributes();
        let found = all.with_checks(false).flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Option<T> {
        self.text(name)?.parse().ok()
    }

    pub fn is_set(&self, name: &str) -> bool {
        matches!(self.text(name).as_deref(), Some("1" | "true"))
    }
}

pub(super) fn walk(source: impl BufRead, mut visit: impl FnMut(Node<'_>) -> Result<()>) -> Result<()> {
    let mut reader = Reader::from_reader(source);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    reader.config_mut().allow_dangling_amp = true;
    let mut buffer = Vec::new();
    let mut depth = 0;
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Start(tag) => {
                depth += 1;
                visit(Node::Open(tag.local_name().as_ref(), Attributes(tag.borrow())))?;
            }
            Event::End(tag) => {
                depth -= 1;
                visit(Node::Close(tag.local_name().as_ref()))?;
            }
            Event::Text(text) => visit(Node::Text(&text.xml10_content()))?,
            Event::CData(text) => visit(Node::Text(&text.xml10_content()))?,
            Event::GeneralRef(entity) => match entity.resolve_char_ref().map_err(unreadable)? {
                Some(character) => visit(Node::Text(character.encode_utf8(&mut [0; 4])))?,
                None => {
                    let name = entity.xml10_content();
                    visit(Node::Text(resolve_predefined_entity(&name).unwrap_or(&format!("&{name};"))))?;
                }
            },
            Event::Eof if depth > 0 => return Err(unreadable("its XML ends too early")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
