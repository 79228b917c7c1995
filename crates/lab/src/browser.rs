//! What the worker calls, and is called by.

use wasm_bindgen::prelude::wasm_bindgen;

use crate::LabSession;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(share: f64);
}

#[wasm_bindgen]
pub struct Core(LabSession);

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self(LabSession::new(report_progress))
    }

    /// A file for the next request.
    pub fn put(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.put(name, bytes);
    }

    pub fn reply(&mut self, request: &str) -> String {
        let reply = crate::reply(request, &mut self.0);
        self.0.clear();
        reply
    }
}
