/** Providers' reasons that the AI SDK has a name for, in lower case. */
const NAMES = new Map([
  ["max_tokens", "length"],
  ["max_output_tokens", "length"],
  ["model_length", "length"], // Mistral
  ["refusal", "content-filter"],
  ["content_filter", "content-filter"],
  ["error_toxic", "content-filter"], // Cohere
  ["tool_calls", "tool-calls"],
  ["tool_use", "tool-calls"],
]);

/** A provider's reason for stopping, under the AI SDK's name if it has one. Any other is handed on as it is. */
export function toFinishReason(reason: unknown): string | undefined {
  if (typeof reason !== "string" || reason === "") return undefined;
  return NAMES.get(reason.toLowerCase()) ?? reason;
}
