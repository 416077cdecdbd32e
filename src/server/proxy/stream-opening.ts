import type { IncomingMessage } from "node:http";
import { isOverflowText } from "../../core/summary/failure.js";

/** How long, in milliseconds, and how many bytes a stream is held back while it has said nothing. */
const LONGEST_HOLD = 2000;
const MOST_HELD = 1_000_000;

/** The events of the Responses API that come before the model has read the request. */
const PREAMBLE = /^response\.(created|in_progress)$/;

export interface Opening {
  /** OpenAI's Responses API and LM Studio report one under status 200. */
  overflow?: boolean;
  /** All of a stream that ended before it had said anything. */
  whole?: Buffer;
}

/** Reads a stream up to its first event of substance, and puts back what it read. Rejects if it breaks off. */
export function readOpening(response: IncomingMessage): Promise<Opening> {
  const { "content-type": type, "content-encoding": encoding } = response.headers;
  if (response.statusCode !== 200 || !type?.includes("event-stream") || encoding) return Promise.resolve({});
  return new Promise((resolve, reject) => {
    let held = Buffer.alloc(0);
    const timer = setTimeout(() => release(false), LONGEST_HOLD);

    function release(overflow: boolean): void {
      clearTimeout(timer);
      response.off("data", read).off("close", closed).pause().unshift(held);
      resolve({ overflow });
    }
    function read(chunk: Buffer): void {
      held = Buffer.concat([held, chunk]);
      const isOverflow = judge(String(held));
      if (isOverflow !== undefined || held.length > MOST_HELD) release(isOverflow ?? false);
    }
    function closed(): void {
      clearTimeout(timer);
      if (response.complete) resolve({ whole: held });
      else reject(new Error("The stream broke off."));
    }
    response.on("data", read).on("close", closed);
  });
}

/** Gives nothing while there is only a preamble. */
function judge(text: string): boolean | undefined {
  for (const [, data = ""] of text.matchAll(/^data:(.*)\r?\n/gm)) {
    try {
      const event = JSON.parse(data);
      if (PREAMBLE.test(event.type)) continue;
      return isOverflowText(
        JSON.stringify(event.type === "error" ? event : (event.error ?? event.response?.error ?? "")),
      );
    } catch {
      return false;
    }
  }
  return undefined;
}
