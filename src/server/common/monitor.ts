import type { ServerResponse } from "node:http";
import { SummarizerError } from "../../core/base/errors.js";
import type { SummarizerEvent } from "../../core/base/events.js";
import { Refusal } from "../http/refusal.js";
import { Metrics } from "./metrics.js";
import { UPSTREAM_REFUSED } from "./upstream-model.js";

/** What a route adds to its line in the log. Never text from a request. */
export interface Details {
  tokensBefore?: number;
  tokensAfter?: number;
  summarized?: boolean;
  retried?: boolean;
  skipped?: string;
  error?: string;
  cause?: string;
}

/** The log and the metrics. */
export class Monitor {
  readonly #write: (line: string) => void;
  readonly #metrics = new Metrics();

  constructor(write: (line: string) => void = () => {}) {
    this.#write = write;
  }

  log(level: "info" | "warn" | "error", event: string, fields?: object): void {
    this.#write(JSON.stringify({ time: new Date().toISOString(), level, event, ...fields }));
  }

  request(outgoing: ServerResponse, fields: { route: string; caller?: string; ms: number } & Details): void {
    const { route, ms, tokensBefore, tokensAfter = 0, retried } = fields;
    const status = outgoing.writableFinished ? outgoing.statusCode : 499;
    this.#metrics.requests.inc({ route, status });
    this.#metrics.requestSeconds.observe({ route }, ms / 1000);
    if (tokensBefore) {
      this.#metrics.tokens.inc({ stage: "before" }, tokensBefore);
      this.#metrics.tokens.inc({ stage: "after" }, tokensAfter);
    }
    if (retried) this.#metrics.overflowRetries.inc();
    this.log(status >= 500 ? "error" : "info", "request", { method: outgoing.req.method, status, ...fields });
  }

  readonly onEvent = (event: SummarizerEvent): void => {
    if (event.type === "usage") {
      this.#metrics.summaryCalls.inc({ failed: String(event.failed) });
      this.#metrics.summaryTokens.inc({ direction: "input" }, event.inputTokens);
      this.#metrics.summaryTokens.inc({ direction: "output" }, event.outputTokens);
    } else if (event.type === "warning") {
      this.#metrics.warnings.inc({ code: event.code });
      if (event.code !== "model_failed") return;
      // The message may quote the conversation, so only the upstream's status is logged.
      const status = event.cause?.code === UPSTREAM_REFUSED ? String(event.cause.status) : undefined;
      this.log("warn", "summary_failed", { status });
    }
  };

  /** Prometheus's text format. */
  metrics(summariesRunning: number): Promise<string> {
    const { rss, heapUsed } = process.memoryUsage();
    this.#metrics.summariesRunning.set(summariesRunning);
    this.#metrics.residentMemory.set(rss);
    this.#metrics.heapUsed.set(heapUsed);
    return this.#metrics.registry.metrics();
  }
}

/** What the log says of an error: its codes or its stack frames, but never its message, which may quote a request. */
export function describeError(error: unknown): Details {
  if (error instanceof Refusal) return { error: error.code };
  if (error instanceof SummarizerError) return { error: error.code, cause: Object(error.cause).code };
  const { name, message = "", stack = "" } = Object(error) as Partial<Error>;
  const frames = stack.includes(message) ? stack.slice(stack.indexOf(message) + message.length).trim() : "";
  return { error: "internal_error", cause: `${name} ${frames}` };
}
