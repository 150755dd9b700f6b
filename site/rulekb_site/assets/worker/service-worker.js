// Keeps one build of the site on the device, as packs. offline.py describes them, and writes SITE above this line.
"use strict";
const PREFIX = `rulekb ${registration.scope} `;
// Besides the packs, it holds an empty mark for each file that was opened, and one if everything is wanted.
const CACHE = `${PREFIX}packs`;
const EVERYTHING = "saved-everything";
// A browser opens six connections to a host, and the page itself needs some.
const AT_ONCE = 3;
const NOT_FOUND = "404.html";
const KEPT_UNPACKED = 8;
const GIVE_UP_AFTER = 120000;

const addressOf = (path) => registration.scope + path.split("/").map(encodeURIComponent).join("/");
const PACK_OF = new Map(SITE.packs.flatMap((pack) => pack.files.map((file) => [file, pack])));
const bytesOf = (packs) => packs.reduce((sum, pack) => sum + pack.bytes, 0);
const downloads = new Map();
const unpacked = new Map();

// Some hosts leave ".html" out of an address.
function fileAt(address) {
  if (!address.startsWith(registration.scope)) return undefined;
  try {
    const path = decodeURIComponent(address.slice(registration.scope.length).replace(/[?#].*/, ""));
    return [path, `${path}index.html`, `${path}.html`].find((file) => PACK_OF.has(file));
  } catch {
    return undefined;
  }
}

const stored = async (path) => (await caches.open(CACHE)).match(addressOf(path));
const store = async (path, content = "") => (await caches.open(CACHE)).put(addressOf(path), new Response(content));

async function download(pack) {
  const response = await fetch(addressOf(pack.path), { cache: "no-store", signal: AbortSignal.timeout(GIVE_UP_AFTER) });
  if (!response.ok) throw new RangeError(`the host answered ${response.status}`);
  const content = await response.arrayBuffer();
  const hash = btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", content))));
  if (hash !== pack.hash) throw new RangeError("the host sent something else, perhaps a login page");
  await store(pack.path, content);
}

function causeOf(error) {
  if (error.name === "QuotaExceededError") return "there is no room on this device";
  return error instanceof RangeError ? error.message : "the connection failed";
}

function savePack(pack) {
  if (!downloads.has(pack)) downloads.set(pack, download(pack).finally(() => downloads.delete(pack)));
  return downloads.get(pack);
}

async function missing(packs) {
  const found = await Promise.all(packs.map((pack) => stored(pack.path)));
  return packs.filter((_, position) => !found[position]);
}

async function tell(message) {
  const pages = await clients.matchAll({ includeUncontrolled: true });
  for (const page of pages) if (page.url.startsWith(registration.scope)) page.postMessage(message);
}

async function save(packs, onProgress) {
  const waiting = await missing(packs);
  const total = bytesOf(packs);
  let done = total - bytesOf(waiting);
  async function work() {
    for (let pack = waiting.pop(); pack; pack = waiting.pop()) {
      await onProgress?.({ isSaving: true, isLarge: SITE.isLarge, done, total });
      await savePack(pack);
      done += pack.bytes;
    }
  }
  const results = await Promise.allSettled(Array.from({ length: AT_ONCE }, work));
  const failed = results.find((result) => result.reason);
  if (failed) throw failed.reason;
}

async function ownCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(PREFIX));
}

// The build before stays until this one has all that the reader had.
async function install() {
  const keys = await Promise.all((await ownCaches()).map(async (name) => (await caches.open(name)).keys()));
  const addresses = keys.flat().map((request) => request.url);
  const opened = new Set(addresses.map(fileAt).filter(Boolean));
  const isUpdate = !!registration.active;
  const wantsEverything = addresses.includes(addressOf(EVERYTHING)) || (isUpdate && !SITE.isLarge);
  const wanted = SITE.packs.filter((pack) => wantsEverything || pack.isShell || pack.files.some((file) => opened.has(file)));
  try {
    await save(wanted, wantsEverything ? (progress) => tell({ ...progress, isUpdate }) : null);
    await Promise.all((wantsEverything ? [EVERYTHING] : [...opened]).map((mark) => store(mark)));
  } catch (error) {
    await tell({ failure: causeOf(error), isUpdate });
    throw error;
  }
  if (isUpdate && wantsEverything) await tell({ isComplete: true });
  await skipWaiting();
}

async function activate() {
  for (const name of await ownCaches()) if (name !== CACHE) await caches.delete(name);
  const cache = await caches.open(CACHE);
  const current = new Set(SITE.packs.map((pack) => addressOf(pack.path)));
  for (const { url } of await cache.keys()) if (url.endsWith(".bin") && !current.has(url)) await cache.delete(url);
  await clients.claim();
}

async function keepFile(file) {
  await store(file);
  await save([PACK_OF.get(file)]);
}

// A page says that it is open, what it has loaded, and perhaps that the reader wants everything.
async function answer({ page, loaded = [], build, everything }, client) {
  const file = page && fileAt(page);
  // It was served just before this build took over, and so heard nothing of that.
  if (file && build && build !== SITE.build && (await stored(PACK_OF.get(file).path))) client.postMessage({ isOutdated: true });
  if (everything || !SITE.isLarge) await store(EVERYTHING);
  if (await stored(EVERYTHING)) {
    const outcome = await save(SITE.packs, tell).then(() => ({ isComplete: true }), (error) => ({ failure: causeOf(error) }));
    return tell(outcome);
  }
  const needed = [file, ...loaded.map(fileAt)].filter(Boolean);
  const hasPage = !!file && (await Promise.all(needed.map(keepFile)).then(() => true, () => false));
  client.postMessage({ hasPage, total: bytesOf(SITE.packs) });
}

async function unpack(response) {
  const bytes = new Uint8Array(await new Response(response.body.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
  const lineEnd = bytes.indexOf(10);
  return { files: JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd))), content: bytes.subarray(lineEnd + 1) };
}

async function fromDevice(file) {
  const pack = PACK_OF.get(file);
  const response = await stored(pack.path);
  if (!response) return null;
  if (!unpacked.has(pack)) unpacked.set(pack, unpack(response));
  const unpacking = unpacked.get(pack);
  if (unpacked.size > KEPT_UNPACKED) unpacked.delete(unpacked.keys().next().value);
  const { files, content } = await unpacking;
  const [type, ...stretches] = files[file];
  const parts = stretches.map(([start, length]) => content.subarray(start, start + length));
  // No page holds its build's id, or each would be new in every build.
  if (type === "text/html") parts.push(`<meta name="rulekb-build" content="${SITE.build}">`);
  return new Response(new Blob(parts), { headers: { "Content-Type": type } });
}

function notOnDevice() {
  const html = `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Not saved</title>
    <p style="font: 18px/1.5 sans-serif">This page is not on your device, and there is no connection. <a href="${addressOf("index.html")}">Home</a></p>`;
  return new Response(html, { headers: { "Content-Type": "text/html" } });
}

async function respond(event, file) {
  const { request } = event;
  const kept = await fromDevice(file);
  event.waitUntil(keepFile(file).catch(() => { /* the page asks whether it was saved, and says so */ }));
  return kept ?? fetch(request).catch(() => (request.mode === "navigate" ? notOnDevice() : Response.error()));
}

// The host may have pages of its own beside ours, so it is asked first.
function unknownAddress(request) {
  return fetch(request).catch(async () => (PACK_OF.has(NOT_FOUND) && (await fromDevice(NOT_FOUND))) || notOnDevice());
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("message", (event) => event.waitUntil(answer(event.data, event.source)));
addEventListener("fetch", (event) => {
  const file = event.request.method === "GET" && fileAt(event.request.url);
  if (file) event.respondWith(respond(event, file));
  else if (event.request.mode === "navigate" && event.request.method === "GET") event.respondWith(unknownAddress(event.request));
});
