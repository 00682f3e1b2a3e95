use joinlens_core::is_hidden;
use yew::prelude::*;

/// More than any cell has room for.
const MAX_CHARS: usize = 200;

/// A cell as it is drawn: NULL apart from the text "NULL", and a mark for each character that could hide.
pub fn cell_text(text: Option<&str>) -> Html {
    let Some(text) = text else { return html! { <span class="null">{ "NULL" }</span> } };
    if text.is_empty() {
        return html! { <span class="mark">{ "\"\"" }</span> };
    }
    let inner = text.len() - text.trim_start_matches(' ').len()..text.trim_end_matches(' ').len();
    let (mut parts, mut plain) = (Vec::new(), String::new());
    for (count, (at, character)) in text.char_indices().enumerate() {
        if count == MAX_CHARS {
            plain.push('…');
            break;
        }
        let mark = match character {
            ' ' if inner.contains(&at) && !text[at + 1..].starts_with(' ') && !text[..at].ends_with(' ') => None,
            ' ' => Some("·".to_owned()),
            '\t' => Some("→".to_owned()),
            '\n' => Some("↵".to_owned()),
            hidden if is_hidden(hidden) || matches!(hidden, '\u{300}'..='\u{36f}') => {
                Some(format!("U+{:04X}", u32::from(hidden)))
            }
            _ => None,
        };
        match mark {
            Some(mark) => parts.push(html! { <>{ std::mem::take(&mut plain) }<span class="mark">{ mark }</span></> }),
            None => plain.push(character),
        }
    }
    if parts.is_empty() {
        plain.into()
    } else {
        html! { <>{ parts.into_iter().collect::<Html>() }{ plain }</> }
    }
}
