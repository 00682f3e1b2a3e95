import { launchOptions } from "./site.js";

export default {
  outputDir: "../../target/playwright",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  workers: 2,
  reporter: "list",
  use: { launchOptions, serviceWorkers: "block", viewport: { width: 1360, height: 900 } },
};
