// A wasm module that fails to load is an unhandled rejection, which the page would never hear of.
importScripts("./worker.js");
wasm_bindgen({ module_or_path: "./worker_bg.wasm" }).catch(reportError);
