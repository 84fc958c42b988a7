/** The service worker. It answers for a page that the server can't send, and brings a notified player to their tab. */

const scope = /** @type {Json} */ (self);

scope.addEventListener("install", () => scope.skipWaiting());

scope.addEventListener("fetch", (/** @type {Json} */ event) => {
  if (/^\/(c|web)\//.test(new URL(event.request.url).pathname)) event.respondWith(answer(event.request));
});

/** A proxy answers with an error of its own while the server behind it is off. @param {Request} request */
async function answer(request) {
  const response = await fetch(request).catch(() => Response.error());
  const isAway = response.type === "error" || response.status >= 500;
  return (isAway && (await caches.match(request, { ignoreVary: true }))) || response;
}

scope.addEventListener("notificationclick", (/** @type {Json} */ event) => {
  event.notification.close();
  event.waitUntil(bringUp(event.notification.tag));
});

/** @param {string} path */
async function bringUp(path) {
  /** @type {Json[]} */
  const tabs = await scope.clients.matchAll({ type: "window", includeUncontrolled: true });
  await tabs.find(({ url }) => new URL(url).pathname === path)?.focus();
}
