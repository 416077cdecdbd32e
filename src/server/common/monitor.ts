import type { ServerResponse } from "node:http";
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { SummarizerError } from "../../core/base/errors.js";
import type { SummarizerEvent } from "../../core/base/events.js";
import { Refusal } from "../http/refusal.js";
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

const BUCKETS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 30, 120];

/** One server's log and Prometheus metrics. Labels come from fixed sets: route patterns, statuses and codes. */
export function createMonitor(write: (line: string) => void = () => {}) {
  const registry = new Registry();
  const named = (name: string, help: string) => ({ name: `summarizer_${name}`, help, registers: [registry] });
  const counter = (name: string, help: string, ...labelNames: string[]): Counter =>
    new Counter({ ...named(name, help), labelNames });

  const requests = counter(
    "requests_total",
    "Requests, by route and status. 499 is an answer that was cut short.",
    "route",
    "status",
  );
  const requestSeconds = new Histogram({
    ...named("request_seconds", "Time until the answer is complete."),
    labelNames: ["route"],
    buckets: BUCKETS,
  });
  const tokens = counter("tokens_total", "Tokens of chat requests, before and after shortening.", "stage");
  const overflowRetries = counter("overflow_retries_total", "Chat requests sent again after a context overflow.");
  const summaryCalls = counter("summary_calls_total", "Calls to summary models.", "failed");
  const summaryTokens = counter("summary_tokens_total", "Tokens that summary models read and wrote.", "direction");
  const warnings = counter("warnings_total", "Warnings of the summarizer, by code.", "code");
  const summariesRunning = new Gauge(named("summaries_running", "Calls to summary models now."));
  const residentMemory = new Gauge(named("resident_memory_bytes", "Memory of the process."));
  const heapUsed = new Gauge(named("heap_used_bytes", "The part of it that JavaScript uses."));

  function log(level: "info" | "warn" | "error", event: string, fields?: object): void {
    write(JSON.stringify({ time: new Date().toISOString(), level, event, ...fields }));
  }

  function request(outgoing: ServerResponse, fields: { route: string; caller?: string; ms: number } & Details): void {
    const { route, ms, tokensBefore, tokensAfter = 0, retried } = fields;
    const status = outgoing.writableFinished ? outgoing.statusCode : 499;
    requests.inc({ route, status });
    requestSeconds.observe({ route }, ms / 1000);
    if (tokensBefore) {
      tokens.inc({ stage: "before" }, tokensBefore);
      tokens.inc({ stage: "after" }, tokensAfter);
    }
    if (retried) overflowRetries.inc();
    log(status >= 500 ? "error" : "info", "request", { method: outgoing.req.method, status, ...fields });
  }

  function onEvent(event: SummarizerEvent): void {
    if (event.type === "usage") {
      summaryCalls.inc({ failed: String(event.failed) });
      summaryTokens.inc({ direction: "input" }, event.inputTokens);
      summaryTokens.inc({ direction: "output" }, event.outputTokens);
    } else if (event.type === "warning") {
      warnings.inc({ code: event.code });
      if (event.code !== "model_failed") return;
      // The message may quote the conversation, so only the upstream's status is logged.
      const status = event.cause?.code === UPSTREAM_REFUSED ? String(event.cause.status) : undefined;
      log("warn", "summary_failed", { status });
    }
  }

  /** Prometheus's text format. */
  function metrics(running: number): Promise<string> {
    const memory = process.memoryUsage();
    summariesRunning.set(running);
    residentMemory.set(memory.rss);
    heapUsed.set(memory.heapUsed);
    return registry.metrics();
  }
  return { log, request, onEvent, metrics };
}

/** What the log says of an error: its codes or its stack frames, but never its message, which may quote a request. */
export function describeError(error: unknown): Details {
  if (error instanceof Refusal) return { error: error.code };
  if (error instanceof SummarizerError) return { error: error.code, cause: Object(error.cause).code };
  const { name, message = "", stack = "" } = Object(error) as Partial<Error>;
  const frames = stack.includes(message) ? stack.slice(stack.indexOf(message) + message.length).trim() : "";
  return { error: "internal_error", cause: `${name} ${frames}` };
}
