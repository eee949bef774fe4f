import start from "./page.js";

start().catch((/** @type {unknown} */ error) => {
  document.body.textContent = `Skewlab did not start. It needs a browser with WebAssembly SIMD. ${error}`;
});
