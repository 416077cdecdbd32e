export interface Usage {
  /** Every attempt, failed ones included. */
  calls: number;
  /** As the model reported them, or else by our own count. */
  inputTokens: number;
  outputTokens: number;
}

/** A promise reached its limit, or the summary model misbehaved. */
export interface Warning {
  code:
    | "model_failed"
    | "stand_in"
    | "summary_cut"
    | "invented_value"
    | "message_shortened"
    | "transcript_shortened"
    | "input_truncated"
    | "exchange_summarized"
    | "message_refused"
    | "deleted_unread"
    | "request_summarized"
    | "instruction_summarized"
    | "call_summarized"
    | "size_unknown"
    | "facts_omitted"
    | "record_unproven"
    | "history_rewritten";
  message: string;
}

/** The `code` and HTTP `status` of the error that a model threw. The error itself may hold keys or messages. */
interface Cause {
  code?: string;
  status?: number;
}

export type SummarizerEvent =
  | { type: "start"; messages: number; background: boolean }
  | { type: "progress"; read: number; messages: number }
  | { type: "usage"; inputTokens: number; outputTokens: number; failed: boolean }
  | { type: "summary"; summary: string; background: boolean }
  | ({ type: "warning"; cause?: Cause } & Warning);

type Listener = ((event: SummarizerEvent) => void) | undefined;

/** Collects the usage and warnings of one piece of work, and tells the listeners as it goes. */
export class Log {
  readonly usage: Usage = { calls: 0, inputTokens: 0, outputTokens: 0 };
  readonly warnings: Warning[] = [];
  readonly #listeners: Listener[];

  constructor(...listeners: Listener[]) {
    this.#listeners = listeners;
  }

  emit(event: SummarizerEvent): void {
    if (event.type === "usage") this.#add({ ...event, calls: 1 });
    for (const listener of this.#listeners) {
      // A faulty listener must not cost a summary that has been paid for.
      try {
        Promise.resolve(listener?.(event)).catch(() => {});
      } catch {}
    }
  }

  /** Listeners hear of the `cause`. The report does not hold it. */
  warn(code: Warning["code"], message: string, cause?: Cause): void {
    if (this.warnings.some((warning) => warning.message === message)) return;
    this.warnings.push({ code, message });
    this.emit({ type: "warning", code, message, ...(cause && { cause }) });
  }

  /** A separate log with the same listeners. */
  fork(): Log {
    return new Log(...this.#listeners);
  }

  /** Takes over what another log holds, which the listeners have already heard. */
  absorb(other: Log): void {
    this.#add(other.usage);
    this.warnings.push(...other.warnings);
  }

  #add(usage: Usage): void {
    this.usage.calls += usage.calls;
    this.usage.inputTokens += usage.inputTokens;
    this.usage.outputTokens += usage.outputTokens;
  }
}
