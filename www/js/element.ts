export { Lens, prepare } from "./element/lens.js";
