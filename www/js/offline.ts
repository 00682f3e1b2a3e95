/**
 * The service worker. It keeps a whole release. A file with a hashed name never changes, so its copy is used at once.
 * For the others it asks the network first, so that a new release shows on the next load.
 */
declare const RELEASE: { name: string; entryPoints: string[]; hashed: string[] };

interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

declare const self: {
  registration: { scope: string };
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
  addEventListener(type: "install" | "activate" | "fetch", listener: (event: WorkerEvent) => void): void;
};

/** A network that has not answered by then counts as absent. */
const STALL_MILLIS = 3000;

const { scope } = self.registration;
// Other copies of the site may share this origin.
const prefix = `joinlens ${scope} `;
const cacheName = prefix + RELEASE.name;

async function keepRelease(): Promise<void> {
  const cache = await caches.open(cacheName);
  const fresh = RELEASE.entryPoints.map((file) => new Request(scope + file, { cache: "no-cache" }));
  await cache.addAll([...fresh, ...RELEASE.hashed.map((file) => scope + file)]);
  await self.skipWaiting();
}

async function forgetOtherReleases(): Promise<void> {
  const others = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
  await Promise.all(others.map((name) => caches.delete(name)));
  await self.clients.claim();
}

const kept = (file: string): Promise<Response | undefined> => caches.match(scope + file, { cacheName });

async function keptFirst(request: Request, file: string): Promise<Response> {
  return (await kept(file)) ?? fetch(request);
}

async function networkFirst(request: Request, file: string): Promise<Response> {
  const answer = fetch(request, { cache: "no-cache" });
  const stall = new Promise<undefined>((resolve) => setTimeout(resolve, STALL_MILLIS));
  const response = await Promise.race([answer.catch(() => undefined), stall]);
  if (response && response.status < 500) return response;
  return (await kept(file)) ?? answer;
}

self.addEventListener("install", (event) => event.waitUntil(keepRelease()));
self.addEventListener("activate", (event) => event.waitUntil(forgetOtherReleases()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  const file = request.url.replace(/[?#].*/, "").replace(scope, "") || "index.html";
  if (RELEASE.hashed.includes(file)) event.respondWith(keptFirst(request, file));
  else if (RELEASE.entryPoints.includes(file)) event.respondWith(networkFirst(request, file));
});

export {};
