/**
 * This script is inlined in the page, and asks for what the first view needs while the page's script is still on its
 * way.
 * Any of it may fail, and is then asked for again in the usual way.
 */
{
  const token = location.hash.slice(1);
  const campaign = location.pathname.match(/^\/c\/(\w+)/)?.[1];
  if (token && campaign) {
    const address = `${location.origin}/api/campaigns/${campaign}`;
    const socket = new WebSocket(`${address.replace("http", "ws")}/live`);
    /** @type {Event[]} */
    const events = [];
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", token, notices: true, gzip: true }));
    socket.onmessage = socket.onclose = (/** @type {Event} */ event) => events.push(event);
    /** @param {string} method @param {string} path */
    const ask = async (method, path) => {
      const response = await fetch(address + path, { method, headers: { Authorization: `Bearer ${token}` } });
      return response.ok ? response : undefined;
    };
    globalThis.opening = {
      line: { socket, events },
      seats: ask("GET", "/seats")
        .then((response) => response?.json())
        .catch(() => undefined),
      hasCookie: ask("POST", "/picture-cookie").then(Boolean, () => false),
    };
  }
}
