import type { Context } from "hono";
import { stream } from "hono/streaming";
import { SummarizerError } from "../../core/base/errors.js";
import type { SummarizerEvent } from "../../core/base/events.js";
import { refuseWhenBusy } from "../common/busy.js";
import type { Env } from "../common/services.js";
import { untilDisconnect } from "../http/disconnect.js";
import { toRefusal } from "../http/refusal.js";
import type { PageEvent } from "./protocol.js";

export interface PageStream {
  send(event: PageEvent): void;
  /** Aborts when the user stops the run or leaves. */
  signal: AbortSignal;
  onEvent(event: SummarizerEvent): void;
}

/** Answers with a line of JSON for each event of the work, and a last one that says how it ended. */
export function streamRun(context: Context<Env>, work: (run: PageStream) => Promise<void>): Response {
  context.header("content-type", "application/x-ndjson");
  context.header("x-accel-buffering", "no");
  return stream(context, async (output) => {
    const send = (event: PageEvent): void => void output.writeln(JSON.stringify(event));
    try {
      await refuseWhenBusy(untilDisconnect(context.env.outgoing), ({ signal, onEvent }) =>
        work({
          send,
          signal,
          onEvent(event) {
            onEvent(event);
            if (event.type === "start" && !event.background) send({ type: "summarizing" });
          },
        }),
      );
      send({ type: "done" });
    } catch (error) {
      // Unlike the API's errors, the page's name the field at fault.
      const { code, message } = toRefusal(error);
      const setting = error instanceof SummarizerError ? error.setting : undefined;
      send({ type: "error", error: { code, message, setting } });
    }
  });
}
