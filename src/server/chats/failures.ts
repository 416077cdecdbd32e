import type { ServerResponse } from "node:http";
import { Lru } from "../../core/base/lru.js";
import type { Report } from "../../core/state/report.js";

/** The status of an error, or "unfinished" for an answer that broke off or that the client stopped reading. */
export type Failure = number | "unfinished";

type Size = Pick<Report, "tokensBefore">;

const MOST_CHATS = 10_000;

/** The chats whose last request was prepared, and then got no whole answer. It is never stored. */
export class LastFailures {
  readonly #failures = new Lru<Size & { failure: Failure }>(MOST_CHATS);

  /** Notes how the answer to a prepared request ends. */
  watch(id: string, { tokensBefore }: Size, answer: ServerResponse): void {
    this.#failures.delete(id);
    answer.once("close", () => {
      const failure = answer.statusCode >= 400 ? answer.statusCode : !answer.writableFinished && "unfinished";
      if (failure) this.#failures.set(id, { tokensBefore, failure });
    });
  }

  /** Gives nothing if the chat's last report is of another request. */
  of({ id, report }: { id: string; report?: Size }): Failure | undefined {
    const held = this.#failures.peek(id);
    return held?.tokensBefore === report?.tokensBefore ? held?.failure : undefined;
  }
}
