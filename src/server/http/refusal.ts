import { type ErrorCode, SummarizerError } from "../../core/base/errors.js";

/** An answer other than success. The message names the cause and the fix. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }

  /** The clients of both OpenAI and Anthropic read this shape. */
  toJSON(): { type: "error"; error: { type: string; code: string; message: string } } {
    const type = TYPES[this.status] ?? (this.status < 500 ? "invalid_request_error" : "api_error");
    return { type: "error", error: { type, code: this.code, message: this.message } };
  }

  toResponse(): Response {
    const headers: Record<string, string> = { "content-type": "application/json" };
    if (this.status === 429 || this.status === 503) headers["retry-after"] = "2";
    if (this.status === 401) headers["www-authenticate"] = "Bearer";
    return new Response(JSON.stringify(this), { status: this.status, headers });
  }
}

const TYPES: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
};

const STATUSES: Record<ErrorCode, number> = {
  invalid_setting: 400,
  invalid_message: 400,
  invalid_input: 400,
  budget_too_small: 400,
  thread_deleted: 409,
  message_too_large: 413,
  invalid_state: 500,
  model_failed: 502,
  model_unavailable: 503,
  store_failed: 503,
};

export function toRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (!(error instanceof SummarizerError)) {
    return new Refusal(500, "internal_error", "The server failed. Its log says where.");
  }
  if (error.code === "invalid_input" && error.setting === "user") return new Refusal(409, "wrong_user", error.message);
  // A store's own error names the database, which is the operator's business.
  const message = error.code === "store_failed" ? "The store is not available. Try again shortly." : error.message;
  return new Refusal(STATUSES[error.code], error.code, message);
}
