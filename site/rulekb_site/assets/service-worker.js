// Keeps one build of the site on the device. BUILD is written above this line.
"use strict";
const PREFIX = `rulekb ${registration.scope} `;
const CACHE = PREFIX + BUILD.version;
const COMPLETE = "saved-everything";
// A browser opens six connections to a host, and the page itself needs some.
const AT_ONCE = 3;

const addressOf = (path) => new URL(path, registration.scope).href;
const FILES = new Set([...BUILD.first, ...BUILD.rest].map(addressOf));

async function store(cache, address) {
  const response = await fetch(address, { cache: "reload" });
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  // Some hosts redirect "x.html" to "x", and a redirected response may not answer a navigation.
  const plain = new Response(await response.blob(), { headers: { "Content-Type": response.headers.get("Content-Type") } });
  await cache.put(address, plain.clone());
  return plain;
}

async function save(paths) {
  const cache = await caches.open(CACHE);
  const have = new Set((await cache.keys()).map((request) => request.url));
  const waiting = paths.map(addressOf).filter((address) => !have.has(address));
  const work = async () => { while (waiting.length) await store(cache, waiting.pop()); };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}

async function saveAll() {
  await save(BUILD.rest);
  await (await caches.open(CACHE)).put(addressOf(COMPLETE), new Response(""));
}

// The old build stays until the new one is as complete as it was.
async function install() {
  const hadEverything = await caches.match(addressOf(COMPLETE));
  await save(BUILD.first);
  if (hadEverything) await saveAll();
  await skipWaiting();
}

async function activate() {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await clients.claim();
}

async function answer(message, client) {
  const failed = message === "save-all" && (await saveAll().then(() => false, () => true));
  const complete = !BUILD.rest.length || !!(await caches.match(addressOf(COMPLETE), { cacheName: CACHE }));
  client.postMessage({ complete, failed, megabytes: BUILD.megabytes });
}

async function respond(request, address) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(address);
  return kept || store(cache, address).catch(() => fetch(request));
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("message", (event) => event.waitUntil(answer(event.data, event.source)));
addEventListener("fetch", (event) => {
  const bare = event.request.url.replace(/[?#].*/, "");
  const address = [bare, `${bare}index.html`, `${bare}.html`].find((candidate) => FILES.has(candidate));
  if (address && event.request.method === "GET") event.respondWith(respond(event.request, address));
});
