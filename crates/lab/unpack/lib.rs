//! Decompresses the lab's WebAssembly in the browser.
//!
//! Brotli makes it a sixth smaller than gzip does, but a script cannot count on the browser to
//! decompress Brotli. So the page also holds this small module, compressed with gzip.

#![cfg(target_arch = "wasm32")]

use wasm_bindgen::prelude::wasm_bindgen;

/// The bytes that `packed` holds.
#[wasm_bindgen]
pub fn unpack(mut packed: &[u8]) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    brotli_decompressor::BrotliDecompress(&mut packed, &mut bytes)
        .map_err(|error| error.to_string())?;
    Ok(bytes)
}
