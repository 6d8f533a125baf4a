//! What the page does for the game. `web/src/host.js` is the other side, and describes each call.

use std::io;

use js_sys::Error;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = kickbackHost)]
extern "C" {
    pub fn address() -> String;
    #[wasm_bindgen(js_name = showRoom)]
    pub fn show_room(code: &str, watching: bool);
    #[wasm_bindgen(js_name = forgetRoom)]
    pub fn forget_room();
    #[wasm_bindgen(js_name = callBack)]
    pub fn call_back(news: &str, samples: &[f32], rate: u32, gain: f32);
    pub fn ready();
    pub fn crashed(cause: &str);
    #[wasm_bindgen(js_name = badServer)]
    pub fn bad_server(cause: &str);
    #[wasm_bindgen(js_name = takeEscape)]
    pub fn take_escape() -> bool;
    #[wasm_bindgen(js_name = wantsSnapshot)]
    pub fn wants_snapshot() -> bool;
    pub fn snapshot(json: &str);
    #[wasm_bindgen(js_name = hasClipboard)]
    pub fn has_clipboard() -> bool;
    #[wasm_bindgen(js_name = isTouchScreen)]
    pub fn is_touch_screen() -> bool;
    #[wasm_bindgen(js_name = closeLinks)]
    pub fn close_links();
    pub fn ask(question: &str, suggestion: &str) -> Option<String>;

    #[wasm_bindgen(catch, js_name = readSettings)]
    pub fn read_settings() -> Result<Option<String>, Error>;
    #[wasm_bindgen(catch, js_name = writeSettings)]
    pub fn write_settings(json: &str) -> Result<(), Error>;
    #[wasm_bindgen(catch, js_name = setSettingsAside)]
    pub fn set_settings_aside() -> Result<String, Error>;
    #[wasm_bindgen(catch, js_name = readSeat)]
    pub fn read_seat(server: &str) -> Result<Option<String>, Error>;
    #[wasm_bindgen(catch, js_name = keepSeat)]
    pub fn keep_seat(server: &str, note: Option<&str>) -> Result<(), Error>;

    #[wasm_bindgen(js_name = createFile)]
    pub fn create_file(title: &str, extension: &str) -> String;
    #[wasm_bindgen(js_name = appendToFile)]
    pub fn append_to_file(name: &str, bytes: Vec<u8>);
    #[wasm_bindgen(js_name = closeFile)]
    pub fn close_file(name: &str);
    #[wasm_bindgen(js_name = listFiles)]
    pub async fn list_files() -> JsValue;
    #[wasm_bindgen(catch, js_name = readFile)]
    pub async fn read_file(name: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = deleteFile)]
    pub fn delete_file(name: &str);
    #[wasm_bindgen(js_name = takeTrouble)]
    pub fn take_trouble() -> Option<String>;
    #[wasm_bindgen(js_name = downloadFile)]
    pub fn download_file(name: &str);
    #[wasm_bindgen(js_name = pickFile)]
    pub fn pick_file();

    /// A file that the player picked or dropped.
    pub type Opened;
    #[wasm_bindgen(js_name = takeOpened)]
    pub fn take_opened(max_bytes: usize) -> Option<Opened>;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Opened) -> String;
    #[wasm_bindgen(method, catch)]
    pub fn bytes(this: &Opened) -> Result<Vec<u8>, Error>;
}

/// What the page threw, such as storage that is full or switched off.
pub fn io_error(error: Error) -> io::Error {
    io::Error::other(String::from(error.message()))
}
