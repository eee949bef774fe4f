//! Keeps the scenario and the view in the URL's fragment, and follows Back and Forward.

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use skewlab::Result;
use skewlab::scenario::link::Link;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::PopStateEvent;
use yew::prelude::{UseReducerHandle, hook, use_effect_with, use_mut_ref};

use crate::state::{Action, State};
use crate::widgets::window;

/// How long a drag has to rest before the URL follows it. Safari allows 100 history writes in 10 seconds.
const REST_MS: u32 = 250;

/// The link in the address bar, if there is one.
pub fn read() -> Option<Result<Link>> {
    let hash = window().location().hash().ok()?;
    hash.strip_prefix('#').filter(|fragment| !fragment.is_empty()).map(Link::decode)
}

pub fn url(link: &Link) -> String {
    let here = window().location().href().unwrap_or_default();
    format!("{}#{}", here.split('#').next().unwrap_or_default(), link.encode())
}

#[hook]
pub fn use_address(state: &UseReducerHandle<State>) {
    let dispatch = state.dispatcher();
    use_effect_with((), move |()| {
        let listener = EventListener::new(&window(), "popstate", move |event| {
            let pasted = event.unchecked_ref::<PopStateEvent>().state().is_null();
            dispatch.dispatch(Action::Navigated { link: read(), pasted });
        });
        move || drop(listener)
    });

    let written_entry = use_mut_ref(|| 0);
    let current = state.clone();
    use_effect_with((state.address, state.gesture.is_some()), move |&(address, in_gesture)| {
        let write = move || {
            let Ok(history) = window().history() else { return };
            if !address.ours {
                return;
            }
            let url = url(&current.link());
            // The state marks the entry as one that the page made.
            let written = if address.entry == *written_entry.borrow() {
                history.replace_state_with_url(&JsValue::TRUE, "", Some(&url))
            } else {
                history.push_state_with_url(&JsValue::TRUE, "", Some(&url))
            };
            if written.is_ok() {
                *written_entry.borrow_mut() = address.entry;
            }
        };
        let timer = if in_gesture {
            Some(Timeout::new(REST_MS, write))
        } else {
            write();
            None
        };
        move || drop(timer)
    });
}
