/** What went wrong, for code that wants to branch on it. */
export type ErrorCode =
  | "invalid_setting"
  | "invalid_message"
  | "invalid_state"
  | "invalid_input"
  | "budget_too_small"
  | "thread_deleted"
  | "message_too_large"
  | "model_failed"
  | "model_unavailable"
  | "store_failed";

/** Every error that this package raises. The message names the cause and the fix. */
export class SummarizerError extends Error {
  override readonly name = "SummarizerError";
  readonly code: ErrorCode;
  /** The option at fault, when there is one. */
  readonly setting: string | undefined;

  constructor(code: ErrorCode, message: string, options: { cause?: unknown; setting?: string } = {}) {
    super(message, "cause" in options ? { cause: options.cause } : undefined);
    this.code = code;
    this.setting = options.setting;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
