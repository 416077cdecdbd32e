import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

/** A request's size, counted without the product: its text in o200k, and 4 tokens for each message. */
export function countMessages(messages: { content: string }[]): number {
  return messages.reduce((sum, { content }) => sum + countTokens(content) + 4, 0);
}
