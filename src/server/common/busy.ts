import type { SummarizerEvent } from "../../core/base/events.js";
import type { TurnOptions } from "../../core/engine/options.js";
import { Refusal } from "../http/refusal.js";

export type RunOptions = Required<Pick<TurnOptions, "signal" | "onEvent">>;

const CODE = "too_many_summaries";

/** The server is at --max-summaries. It has no `status`, because the summarizer would retry a 429. */
export class BusyError extends Error {
  readonly code = CODE;

  constructor() {
    super("Too many summaries are being written. Try again shortly, or raise --max-summaries.");
  }
}

/**
 * Runs a `prepare` or a `brief` with the options that it is given. If that has to wait for a summary while the server is at
 * --max-summaries, it stops with 429 and saves nothing. A background summary is just tried again on a later turn.
 */
export async function refuseWhenBusy<Value>(
  controller: AbortController,
  work: (options: RunOptions) => Promise<Value>,
): Promise<Value> {
  try {
    const value = await work({ signal: controller.signal, onEvent: abortWhenBusy(controller) });
    // A brief ends with its model call, and so may not see the abort.
    if (controller.signal.reason instanceof BusyError) throw controller.signal.reason;
    return value;
  } catch (error) {
    // With onModelError: "throw", it arrives as the cause of a `model_failed` error.
    const busy = [error, Object(error).cause].find((candidate) => candidate instanceof BusyError);
    throw busy ? new Refusal(429, CODE, busy.message) : error;
  }
}

/** A background summary keeps its listener, so this one is made where it cannot hold on to the request's messages. */
function abortWhenBusy(controller: AbortController): (event: SummarizerEvent) => void {
  let waiting = false;
  return (event) => {
    if (event.type === "start") waiting = !event.background;
    else if (waiting && event.type === "warning" && event.cause?.code === CODE) controller.abort(new BusyError());
  };
}
