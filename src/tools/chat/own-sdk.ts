// The build bundles this copy of `ai`, so that the CLI and the server chat where none is installed.
import { asSchema, generateText, jsonSchema, modelMessageSchema, streamText } from "ai";
import type { Sdk } from "../../adapters/agent/sdk.js";
import { SummarizerError } from "../../core/base/errors.js";

export const sdk: Sdk = { generateText, streamText, asSchema, jsonSchema, modelMessageSchema };

/** The schema ignores keys that it does not know, so it would pass OpenAI's calls and the agent would drop them. */
function isReadable(message: object): boolean {
  return !Object(message).tool_calls?.length && modelMessageSchema.safeParse(message).success;
}

/** The agent reads AI SDK messages, and a thread that was written through the API may hold another format. */
export function canContinue(history: object[]): boolean {
  return history.every(isReadable);
}

/** Call it before a chat stores anything, or the thread would be left with a message that gets no reply. */
export function checkCanContinue(history: object[]): void {
  if (canContinue(history)) return;
  const message =
    "This thread holds messages that this chat cannot send, such as tool calls in OpenAI's or Anthropic's format. " +
    "Nothing was stored. Chat in another thread, or replay this one.";
  throw new SummarizerError("invalid_message", message);
}
