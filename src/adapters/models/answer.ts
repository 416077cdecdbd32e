/** The text of an answer, which may be a list of blocks. Reasoning and all other blocks are left out. */
export function textOfContent(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.map((block) => (block?.type === "text" && !block.thought ? String(block.text) : "")).join("");
}

/** Whether an answer holds a refusal block, beside its text or in place of it. */
export function holdsRefusal(content: unknown): boolean {
  return Array.isArray(content) && content.some((block) => block?.type === "refusal");
}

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
