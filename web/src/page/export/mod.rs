//! The menu that downloads the scenario for real Spark.

use gloo_timers::callback::Timeout;
use skewlab::ExportOptions;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlAnchorElement, Url};
use yew::prelude::{Callback, Html, Properties, component, html, use_state};

use crate::widgets::{switch, window};

/// A browser reads the file after the click has returned.
const KEEP_URL_MS: u32 = 60_000;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub export: Callback<ExportOptions>,
}

#[component]
pub fn Export(props: &Props) -> Html {
    let chosen = use_state(|| false);
    let exact_rows = *chosen;
    let download = |notebook| props.export.reform(move |_| ExportOptions { notebook, exact_rows });
    html! {
        <>
            <button class="button export-menu" popovertarget="export">{ "Run on real Spark" }</button>
            <div id="export" class="export" popover="auto">
                <p>
                    { "Builds the tables in Spark, runs each lane, and prints Spark's decisions and times beside these. " }
                    { "For a laptop, lower the row counts first." }
                </p>
                { switch(html! { "Include the rows themselves, uploads too" }, "Include the exact rows", exact_rows, false,
                    Callback::from(move |on| chosen.set(on))) }
                <footer>
                    <button class="button primary" popovertarget="export" onclick={download(false)}>{ "PySpark script" }</button>
                    <button class="button" popovertarget="export" onclick={download(true)}>{ "Notebook" }</button>
                </footer>
            </div>
        </>
    }
}

pub fn save(name: &str, text: &str) -> skewlab::Result<()> {
    download(name, text).map_err(|_| skewlab::Error::new("FAILED_WRITE_FILE", "The browser would not save the file."))
}

fn download(name: &str, text: &str) -> Result<(), JsValue> {
    let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into()))?)?;
    let link: HtmlAnchorElement = window().document().ok_or("no document")?.create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    Timeout::new(KEEP_URL_MS, move || drop(Url::revoke_object_url(&url))).forget();
    Ok(())
}
