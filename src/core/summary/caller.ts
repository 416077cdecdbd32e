import { abortable, sleep } from "../base/async.js";
import { messageOf, SummarizerError } from "../base/errors.js";
import type { Log } from "../base/events.js";
import type { CountTokens } from "../messages/counter.js";
import { maskSecrets } from "../secrets/mask.js";
import type { Generate, Model, ModelAnswer, ModelRequest } from "../state/model.js";
import { classifyFailure, isOutOfOutput } from "./failure.js";
import type { ModelStatus } from "./model-status.js";

/** Who a piece of work is for. */
export interface Task {
  log: Log;
  signal?: AbortSignal | undefined;
}

export interface CountedRequest extends Omit<ModelRequest, "signal"> {
  /** Our own count of the messages, for a model that reports no usage. */
  tokens: number;
}

const RETRIES = 2;
const FIRST_BACKOFF = 400;
const LONGEST_WAIT = 10_000;

/** The cause of a `model_failed` error when no answer came in time. */
export const TIMED_OUT = {};

export function modelFailed(reason: string, cause?: unknown): SummarizerError {
  return new SummarizerError("model_failed", `The summary model failed: ${maskSecrets(reason).slice(0, 500)}`, {
    cause,
  });
}

export function isModelFailure(error: unknown): error is SummarizerError {
  return error instanceof SummarizerError && error.code === "model_failed";
}

export function warnOfFailure(log: Log, failure: SummarizerError): void {
  const { code, status } = Object(failure.cause);
  const cause = { ...(typeof code === "string" && { code }), ...(typeof status === "number" && { status }) };
  log.warn("model_failed", failure.message, Object.keys(cause).length > 0 ? cause : undefined);
}

export interface Callee {
  generate: Generate;
  /** What `generate` was made from, for its name in traces and its `writesNotes`. */
  model: Model;
  timeout: number;
  count: CountTokens;
  status: ModelStatus;
}

/**
 * Calls the summary model with a time-out and retries, and leaves it alone for a while after a costly failure. Throws the
 * signal's reason when aborted, and otherwise a `model_failed` error.
 */
export async function callModel(callee: Callee, request: CountedRequest, task: Task): Promise<ModelAnswer> {
  const started = Date.now();
  for (let tries = 0; ; tries++) {
    try {
      const answer = await attempt(callee, request, task);
      callee.status.succeeded();
      return answer;
    } catch (error) {
      task.signal?.throwIfAborted();
      if (isOutOfOutput(error)) return { text: "", finishReason: "length" };
      const { kind, wait } = classifyFailure(error);
      if (kind === "passing" && tries < RETRIES && (wait ?? 0) <= LONGEST_WAIT) {
        await sleep(wait ?? FIRST_BACKOFF * 2 ** tries * (0.75 + Math.random() / 2), task.signal);
        continue;
      }
      const spent = Date.now() - started;
      // An overflow or a refusal is the fault of this request, and says nothing of the next.
      const costly = kind !== "overflow" && kind !== "refused" && (spent >= FIRST_BACKOFF || isModelFailure(error));
      callee.status.failed(costly ? spent : undefined, wait);
      throw isModelFailure(error) ? error : modelFailed(messageOf(error), error);
    }
  }
}

async function attempt(
  { generate, timeout, count }: Callee,
  { tokens, ...request }: CountedRequest,
  { log, signal }: Task,
): Promise<ModelAnswer> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort(signal?.reason);
  signal?.addEventListener("abort", abort);
  const late = `no answer came in ${timeout} ms. If the model is just slow, raise summaryTimeout.`;
  const timer = setTimeout(() => controller.abort(modelFailed(late, TIMED_OUT)), timeout);
  let answer: ModelAnswer | undefined;
  try {
    answer = await abortable(generate({ ...request, signal: controller.signal }), controller.signal);
    return answer;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
    log.emit({
      type: "usage",
      inputTokens: answer ? (answer.usage?.inputTokens ?? tokens) : 0,
      outputTokens: answer ? (answer.usage?.outputTokens ?? count(answer.text)) : 0,
      failed: !answer,
    });
  }
}
