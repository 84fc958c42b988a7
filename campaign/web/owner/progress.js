/** How far the server has come with a fork, an export, an import or a deletion. */

import { get } from "../core/api.js";
import { redraw } from "../core/redraw.js";
import { h } from "../core/vdom.js";

/** @typedef {{kind: string, campaign?: string, doing: string, done: number, total: number, problem?: string}} Job */

export const LOOK_MILLISECONDS = 500;

/** @returns {Promise<Job[]>} */
export const runningJobs = async () => (await get("/api/jobs")).jobs;

/** Follows the job that one request has started. */
export class Watch {
  /** @type {Job | undefined} */
  job;
  isRunning = false;

  /** @template T @param {string} kind @param {Promise<T>} request */
  async during(kind, request) {
    const look = async () => {
      // The request itself says what went wrong.
      const jobs = await runningJobs().catch(() => []);
      this.job = jobs.findLast((job) => job.kind === kind);
      if (this.isRunning) timer = setTimeout(look, LOOK_MILLISECONDS);
      redraw();
    };
    let timer = setTimeout(look, LOOK_MILLISECONDS);
    Object.assign(this, { isRunning: true, job: undefined });
    try {
      return await request;
    } finally {
      clearTimeout(timer);
      this.isRunning = false;
      redraw();
    }
  }

  /** @param {string} title */
  view(title) {
    return this.isRunning && progressBar(title, this.job);
  }
}

/** A job's progress. A bar with no value pulses. @param {string} title @param {Job} [job] */
export function progressBar(title, job) {
  const share = job?.total ? { max: job.total, value: job.done } : {};
  return h(
    "div.job",
    { role: "status" },
    h("span", title),
    h("progress", { key: job?.total ? "measured" : "pulsing", "aria-label": title, ...share }),
    h("small.hint", job?.doing ?? ""),
  );
}
