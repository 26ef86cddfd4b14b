//! sprague for a web worker. `web/src/worker.ts` is the other side.

#![cfg(target_arch = "wasm32")]

use sprague::playground::{Browser, Loader, Playground, set_loader};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

const PAGE_BYTES: usize = 1 << 16;

#[wasm_bindgen(js_namespace = spragueHost)]
extern "C" {
    fn send(event: &str);
    fn now() -> f64;
    fn panicked(message: &str);
    fn load(code: &[u8], memory: JsValue, table: JsValue) -> Option<usize>;
    fn unload(slot: usize, table: JsValue);
}

struct Worker;

impl Browser for Worker {
    fn send(&self, event: &str) {
        send(event);
    }

    fn milliseconds(&self) -> f64 {
        now()
    }

    /// It never shrinks, so the page replaces a worker that has grown large.
    fn memory(&self) -> usize {
        std::arch::wasm32::memory_size(0).saturating_mul(PAGE_BYTES)
    }
}

// SAFETY: `web/src/loader.ts` links the code to this memory and table, and reuses only slots that were unloaded.
unsafe impl Loader for Worker {
    fn load(&self, code: &[u8]) -> Option<usize> {
        load(code, wasm_bindgen::memory(), wasm_bindgen::function_table())
    }

    fn unload(&self, slot: usize) {
        unload(slot, wasm_bindgen::function_table());
    }
}

#[wasm_bindgen]
pub struct Sprague(Playground);

#[wasm_bindgen]
impl Sprague {
    pub fn start() -> Sprague {
        std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
        set_loader(&Worker);
        Sprague(Playground::new(Worker))
    }

    pub fn answer(&mut self, request: &str) -> String {
        self.0.answer(request)
    }

    #[wasm_bindgen(js_name = setFile)]
    pub fn set_file(&mut self, name: &str, bytes: Option<Vec<u8>>) {
        self.0.set_file(name, bytes);
    }
}
