/** The files that load on demand. `www/build/assets.js` writes this module, once it knows their hashed names. */

/** A wasm-bindgen module's script, and its wasm. */
export type ModuleFiles = [script: string, wasm: string];

export const ENGINE: ModuleFiles;
export const READERS: ModuleFiles;
export const SMALL_APP: ModuleFiles;
export const WHOLE_APP: ModuleFiles;
export const WORKER: string;
export const EDITOR: string;
export const ELEMENT_STYLES: string;
export const PANEL_STYLES: string;
/** Each lesson by its name, and their list under "". */
export const LESSONS: Record<string, string>;
