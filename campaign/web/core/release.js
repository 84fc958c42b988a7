/** A browser keeps a seat's page, so that it opens while the server is off. So the page itself looks for a new release. */

import { redraw } from "./redraw.js";
import { storedByTab } from "./storage.js";

export const release = { id: new URL(import.meta.url).pathname.split("/")[2], isOld: false };

const reloadedFor = storedByTab("reloaded-for", "");
let isTouched = false;
let isConfirmed = false;

export function watchForTouches() {
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (isTouched = true), { once: true });
}

/** Look for a new release, and reload. A page that is in use may hold something half typed, so it only offers to. */
export async function checkRelease() {
  const latest = await fetch("/release", { cache: "no-store" })
    .then((response) => (response.status < 500 ? response.text() : undefined))
    .catch(() => undefined);
  if (!latest) return;
  isConfirmed = latest === release.id;
  release.isOld = !isConfirmed;
  if (isConfirmed) keepFiles();
  else if (!isTouched && reloadedFor.get() !== latest) {
    reloadedFor.set(latest);
    location.reload();
  }
  redraw();
}

/** The service worker, which browsers allow only over HTTPS and on the server's own machine. */
async function startWorker() {
  const rules = { createScriptURL: () => "/worker.js" };
  const policy = /** @type {Json} */ (globalThis).trustedTypes?.createPolicy("worker", rules) ?? rules;
  await navigator.serviceWorker.register(policy.createScriptURL(""));
  return navigator.serviceWorker.ready;
}

/** @type {Promise<ServiceWorkerRegistration> | undefined} */
let started;

export function worker() {
  if (!started) {
    started = startWorker();
    keepFiles();
  }
  return started;
}

/** Cache the page's files, so that the service worker can answer a reload while the server is off. */
export async function keepFiles() {
  if (!isConfirmed || !(started || location.protocol === "https:")) return;
  try {
    await worker();
    const cache = await caches.open(release.id);
    const files = [...document.querySelectorAll("link")].map(({ href }) => new Request(href));
    for (const request of [...files, new Request(location.pathname, { cache: "no-cache" })]) {
      if (!(await cache.match(request, { ignoreVary: true }))) await cache.add(request);
    }
    for (const name of await caches.keys()) if (name !== release.id) await caches.delete(name);
  } catch {
    // A private window allows none of this, and the browser's own cache still opens the link.
  }
}
