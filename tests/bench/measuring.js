// What the benchmarks share in the browser.

export const createEngine = async () => (await import(new URL("joinlens/joinlens.js", location.href))).createEngine();
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export function stopwatch() {
  const times = {};
  return {
    async time(name, work) {
      const start = performance.now();
      const result = await work();
      (times[name] ??= []).push(performance.now() - start);
      return result;
    },
    /** The first round only warms up. */
    medians: () => Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all.slice(1))])),
  };
}

export function agree(...answers) {
  if (new Set(answers.map(BigInt)).size > 1) throw new Error(`The answers differ: ${answers.join(", ")}`);
}
