use std::rc::Rc;

use joinlens_core::Result;
use joinlens_scenario::{Link, Scenario};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::address;
use crate::widgets::copy;
use crate::words::list;

#[derive(Properties, PartialEq)]
pub struct ShareProps {
    pub scenario: Rc<Scenario>,
}

#[component]
pub fn Share(ShareProps { scenario }: &ShareProps) -> Html {
    let (link, status) = (use_state(|| None::<Result<Link>>), use_state(|| ""));
    let onclick = {
        let (scenario, link, status) = (scenario.clone(), link.setter(), status.setter());
        move |_| {
            link.set(Some(scenario.to_link()));
            status.set("");
        }
    };
    let content = link.as_ref().map(|link| match link {
        Err(error) => html! { <p class="warning">{ &error.message }</p> },
        Ok(Link { fragment, left_out }) => {
            let url = address::without_fragment() + fragment;
            let onclick = {
                let (url, status) = (url.clone(), status.setter());
                move |_| {
let status = status.clone();
copy(&url, move |words| status.set(words));
                }
            };
            html! {
                <>
                    <p>{ "The link itself holds your tables and the join. Nothing is uploaded, and anyone with the link can read them." }</p>
                    <div class="link">
                        <input aria-label="Share link" readonly=true value={url}
                            onfocus={|event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select()} />
                        <button class="primary" {onclick}>{ "Copy link" }</button>
                    </div>
                    if !left_out.is_empty() {
                        <p class="warning">{ format!("Too large to include: {}. The link holds the columns but no rows, so send the data too.", list(left_out.clone())) }</p>
                    }
                </>
            }
        }
    });
    html! {
        <>
            <button class="quiet" popovertarget="share" {onclick}>{ "Share" }</button>
            <div id="share" class="popover share-box" popover="auto" role="dialog" aria-label="Share">
                <h2>{ "Share this join" }</h2>
                { content }
                <p role="status">{ *status }</p>
            </div>
        </>
    }
}
