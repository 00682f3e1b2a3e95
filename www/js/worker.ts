import { type Answer, type Call, Host } from "./host.js";

export type Reply = "ready" | { id: number; progress: number } | { id: number; answer: Answer };

const host = new Host();
const reply = (message: Reply): void => postMessage(message);

addEventListener("message", async ({ data: { id, call } }: MessageEvent<{ id: number; call: Call }>) => {
  reply({ id, answer: await host.call(call, (progress) => reply({ id, progress })) });
});
reply("ready");
