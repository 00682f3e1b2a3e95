/** The service worker. It asks the network first, so a new release shows at once; without one, it has a whole release. */
declare const RELEASE: { name: string; files: string[] };
declare const self: {
  registration: { scope: string };
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
  addEventListener(type: string, listener: (event: { request: Request; waitUntil(work: Promise<unknown>): void; respondWith(response: Promise<Response>): void }) => void): void;
};

const { scope } = self.registration;
// Other copies of the site may share this origin.
const prefix = `joinlens ${scope} `;
const cacheName = prefix + RELEASE.name;

self.addEventListener("install", (event) => {
  const requests = RELEASE.files.map((file) => new Request(scope + file, { cache: "no-cache" }));
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(requests)).then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => {
  const forgetOthers = (names: string[]) => Promise.all(names.filter((name) => name.startsWith(prefix) && name !== cacheName).map((name) => caches.delete(name)));
  event.waitUntil(caches.keys().then(forgetOthers).then(() => self.clients.claim()));
});

self.addEventListener("fetch", (event) => {
  const file = event.request.url.replace(/[?#].*/, "").replace(scope, "") || "index.html";
  if (event.request.method !== "GET" || !RELEASE.files.includes(file)) return;
  const kept = async (): Promise<Response> => (await caches.match(scope + file, { cacheName })) ?? Response.error();
  event.respondWith(fetch(event.request, { cache: "no-cache" }).catch(kept));
});

export {};
