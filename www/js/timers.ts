/**
 * Stands in for `setTimeout` in the two Yew modules. After 16 ms of work, Yew pauses through a timer of 0, and keys
 * overtake timers: they would meet stale handlers, the old focus and no autosave. So that timer is no pause here.
 */
const withoutPause = (handler: () => void, millis: number): unknown => (millis ? globalThis.setTimeout(handler, millis) : queueMicrotask(handler));

export { withoutPause as setTimeout };
