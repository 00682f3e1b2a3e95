import { CHUNK_BYTES, type Content, ofChunks } from "./bytes.js";
import { type Answer, type Call, Host, type Modules } from "./host.js";

/** The modules come first. With `size`, a call's file is the bytes that follow in chunks. */
export type Request = Modules | Uint8Array | { id: number; call: Call; reportsProgress: boolean; size?: number };
export type Reply = "ready" | { id: number; progress: number } | { id: number; answer: Answer };

let host: Host;
/** For each chunk that is still on its way. */
const takers: ((chunk: Uint8Array) => void)[] = [];
const reply = (message: Reply): void => postMessage(message);

function arriving(size: number): Content {
  const chunks = Array.from(
    { length: Math.ceil(size / CHUNK_BYTES) },
    () => new Promise<Uint8Array>((take) => takers.push(take)),
  );
  return ofChunks(size, chunks);
}

addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  if (data instanceof Uint8Array) return takers.shift()?.(data);
  if (!("call" in data)) return void (host = new Host(data));
  const { id, call, reportsProgress, size } = data;
  if (call.file && size !== undefined) call.file.content = arriving(size);
  reply({ id, answer: await host.call(call, (progress) => reportsProgress && reply({ id, progress })) });
});
reply("ready");
