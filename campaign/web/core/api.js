/** Requests to the server. The token stays in this tab's fragment, and leaves it only in a header or a frame. */

import { viewpoint } from "./viewpoint.js";

export const token = location.hash.slice(1);
export const campaignId = location.pathname.match(/^\/c\/(\w+)/)?.[1] ?? "";
export const C = `/api/campaigns/${campaignId}`;

/** A refusal. Its message says what is wrong and what to do. */
export class Problem extends Error {
  /** @param {{code: string, detail: string} & Json} body @param {string} [command] */
  constructor(body, command) {
    super(body.detail);
    this.code = body.code;
    this.body = body;
    /** The type of the command that it is about, whose fields its message may name. @type {string | undefined} */
    this.command = command;
  }
}

/** Whether a command ended because its sender took it out of the outbox. @param {unknown} problem */
export const isCancellation = (problem) => problem instanceof Problem && problem.code === "cancelled";

const TRIES = 5;

/** Add the viewpoint's seat and party to the address of a read. @param {string} path */
export const forViewpoint = (path) =>
  viewpoint.seat
    ? inCampaign(path, { as_seat: viewpoint.seat, in_party: viewpoint.isElsewhere ? undefined : viewpoint.party })
    : path;

/** @param {string} path */
const inParty = (path) => inCampaign(path, { in_party: viewpoint.party });

/** @param {string} path @param {Json} query It is added only to this campaign's addresses. */
const inCampaign = (path, query) => (path.startsWith(`${C}/`) ? withQuery(path, query) : path);

/** @param {string} method @param {string} path @param {Json | Blob} [body] */
export const request = (method, path, body) =>
  patiently(method, method === "GET" && viewpoint.seat ? forViewpoint(path) : inParty(path), body);

/**
 * Send a request. One that is rate limited has done nothing, so it waits as long as it is told to, and goes again.
 * @param {string} method @param {string} path @param {Json | Blob} [body]
 */
async function patiently(method, path, body) {
  for (let tries = 1; ; tries += 1) {
    try {
      return await requestOnce(method, path, body);
    } catch (problem) {
      const seconds = problem instanceof Problem ? problem.body.retry_after : undefined;
      if (!seconds || seconds > 10 || tries === TRIES) throw problem;
      // Many screens may share one seat, and must not all come back together.
      await new Promise((resume) => setTimeout(resume, (seconds + Math.random() * tries) * 1000));
    }
  }
}

/** @param {string} method @param {string} path @param {Json | Blob} [body] */
async function requestOnce(method, path, body) {
  const isFile = body instanceof Blob;
  const headers = {
    Authorization: `Bearer ${token}`,
    "Content-Type": isFile ? body.type || "application/octet-stream" : "application/json",
  };
  const detail = "The server can't be reached. Check the connection, and try again.";
  const unreachable = { code: "unavailable", detail };
  const response = await fetch(path, { method, headers, body: isFile ? body : JSON.stringify(body) }).catch(() => {
    throw new Problem(unreachable);
  });
  if (!response.ok) throw new Problem(await response.json().catch(() => unreachable), isFile ? undefined : body?.type);
  return response;
}

/** @param {string} method @param {string} path @param {Json | Blob} [body] @returns {Promise<any>} */
export async function call(method, path, body) {
  const response = await request(method, path, body);
  return response.status === 204 ? undefined : response.json();
}

/** @param {string} path @param {Json} query Empty values are left out. */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.length ? `${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams(given)}` : path;
}

/** @param {string} path @param {Json} [query] */
export const get = (path, query = {}) => call("GET", withQuery(path, query));

/** Read as the page's own seat, even under View as. @param {string} path @param {Json} [query] */
export const getOwn = async (path, query = {}) => (await patiently("GET", inParty(withQuery(path, query)))).json();

/** @param {string} path @param {string} name */
export async function download(path, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await request("GET", path)).blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
