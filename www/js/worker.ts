import type { Modules } from "./assets.js";
import { type Answer, type Call, Host } from "./host.js";

export type Reply = "ready" | { id: number; progress: number } | { id: number; answer: Answer };

let host: Host | undefined;
const reply = (message: Reply): void => postMessage(message);

addEventListener("message", async ({ data: { id, call, modules, reportsProgress } }: MessageEvent<{ id: number; call: Call; modules: Modules; reportsProgress: boolean }>) => {
  host ??= new Host(modules);
  reply({ id, answer: await host.call(call, (progress) => reportsProgress && reply({ id, progress })) });
});
reply("ready");
