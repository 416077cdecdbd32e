import { SummarizerError } from "../../core/base/errors.js";
import type { SummarizerEvent } from "../../core/base/events.js";
import type { PricedModel } from "../../tools/replay/cost.js";
import { type RunOptions, refuseWhenBusy } from "../common/busy.js";
import type { Exchange } from "../common/exchange.js";
import { toRefusal } from "../http/refusal.js";
import type { Line, PageTurn } from "./lines.js";

export interface PageFailure {
  message: string;
  code?: string;
  /** The setting that is at fault. */
  setting?: string;
}

/** Replays and chats answer with one of these on each line. */
export type PageEvent =
  /** Opens a replay. `price` is that of the model which writes the summaries, if the price list has it. */
  | { type: "start"; lines: Line[]; turns: number; price?: PricedModel | undefined }
  | { type: "stored"; generation: string | undefined; messages: object[]; lines: Line[] }
  | { type: "ended"; finishReason: string; replied: boolean }
  | { type: "summarizing" }
  | { type: "turn"; turn: PageTurn }
  | { type: "text"; text: string }
  | { type: "error"; error: PageFailure }
  | { type: "done" };

const HEADERS = { "content-type": "application/x-ndjson", "cache-control": "no-store", "x-accel-buffering": "no" };

export function send({ outgoing }: Exchange, event: PageEvent): void {
  if (!outgoing.writableEnded) outgoing.write(`${JSON.stringify(event)}\n`);
}

/** Answers with a line of JSON for each event of the work, and a last one that says how it ended. */
export async function streamRun(exchange: Exchange, work: (options: RunOptions) => Promise<void>): Promise<void> {
  const { outgoing, controller } = exchange;
  outgoing.writeHead(200, HEADERS).flushHeaders();
  try {
    await refuseWhenBusy(controller, ({ signal, onEvent: watchForBusy }) => {
      function onEvent(event: SummarizerEvent): void {
        watchForBusy(event);
        if (event.type === "start" && !event.background) send(exchange, { type: "summarizing" });
      }
      return work({ signal, onEvent });
    });
    send(exchange, { type: "done" });
  } catch (error) {
    // Unlike the API's errors, the page's name the field at fault.
    const { code, message } = toRefusal(error);
    const setting = error instanceof SummarizerError ? error.setting : undefined;
    send(exchange, { type: "error", error: { code, message, setting } });
  }
  outgoing.end();
}
