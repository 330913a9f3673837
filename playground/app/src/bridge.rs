//! What `www/src/bridge.ts` exports. Records cross as JSON.

use leptos::web_sys::HtmlElement;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys;

#[wasm_bindgen(raw_module = "../src/bridge.ts")]
extern "C" {
    pub async fn compile(request: String) -> JsValue;
    pub async fn run(settings: String, on_output: &JsValue) -> JsValue;
    pub fn stop();
    #[wasm_bindgen(js_name = functionNames)]
    pub async fn function_names(stage: &str, with_library: bool) -> JsValue;
    #[wasm_bindgen(js_name = onReveal)]
    pub fn on_reveal(handler: JsValue);

    #[wasm_bindgen(js_name = makeLink)]
    pub async fn make_link(json: String) -> JsValue;
    #[wasm_bindgen(js_name = readLink, catch)]
    pub async fn read_link() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = forgetLink)]
    pub fn forget_link();
    pub async fn copy(text: String) -> JsValue;
    pub fn recall(key: &str) -> Option<String>;
    pub fn remember(key: &str, value: &str) -> bool;
    #[wasm_bindgen(js_name = stageText, catch)]
    pub async fn stage_text(stage: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub async fn download(stage: &str, name: String) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = pickFiles, catch)]
    pub async fn pick_files() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = toggleTheme)]
    pub fn toggle_theme();

    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(host: &HtmlElement, on_change: JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, file: &str, text: &str, program: u32);
    #[wasm_bindgen(method)]
    pub fn underline(this: &Editor, problems: &str);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: u32);

    pub type Viewer;
    #[wasm_bindgen(constructor)]
    pub fn new(host: &HtmlElement) -> Viewer;
    #[wasm_bindgen(method, js_name = showStage)]
    pub fn show_stage(this: &Viewer, stage: &str, folds_library: bool, program: u32);
    #[wasm_bindgen(method, js_name = showPass)]
    pub fn show_pass(this: &Viewer, pass: &str, folds_library: bool, program: u32);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Viewer);

    pub type GraphView;
    #[wasm_bindgen(constructor)]
    pub fn new(host: &HtmlElement) -> GraphView;
    #[wasm_bindgen(method)]
    pub fn show(this: &GraphView, stage: &str, name: &str, with_cold: bool);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &GraphView);
}

pub fn decode<T: DeserializeOwned>(json: &JsValue) -> Option<T> {
    serde_json::from_str(&json.as_string()?).ok()
}

pub fn message(error: JsValue) -> String {
    error.unchecked_into::<js_sys::Error>().message().into()
}
