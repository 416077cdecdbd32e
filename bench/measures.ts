// Nothing here comes from src/: the product must not be its own judge.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import type { Message } from "./data.js";

const specialTokensAsText = { disallowedSpecial: new Set<string>() };
const sizes = new WeakMap<Message, number>();

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const count = (text: string): number => countTokens(text, specialTokensAsText);

/** A message's text, tool names and arguments. */
export function pieces({ content, tool_calls = [] }: Message): string[] {
  return [content ?? "", ...tool_calls.flatMap((call) => [call.function.name, call.function.arguments])];
}

export const textOf = (messages: Message[]): string => messages.flatMap(pieces).join("\n");
export const countMessage = (message: Message): number => 4 + sum(pieces(message).map(count));

/** `countMessage`, remembered. */
export function sizeOf(message: Message): number {
  const tokens = sizes.get(message) ?? countMessage(message);
  sizes.set(message, tokens);
  return tokens;
}

export const size = (messages: Message[]): number => sum(messages.map(sizeOf));

/** OpenAI's rules: there is a message, each result answers a call just before it, and each call is answered. */
export function isValid(messages: Message[]): boolean {
  let open = new Set<string | undefined>();
  for (const message of messages) {
    if (message.role === "tool" ? !open.delete(message.tool_call_id) : open.size > 0) return false;
    if (message.role !== "tool") open = new Set(message.tool_calls?.map(({ id }) => id));
  }
  return open.size === 0 && messages.length > 0;
}

/** The tokens in the leading messages that two inputs share. */
export function repeatedPrefix(input: Message[], previous: Message[]): number {
  const differs = input.findIndex((message, index) => {
    return message !== previous[index] && JSON.stringify(message) !== JSON.stringify(previous[index]);
  });
  return size(differs < 0 ? input : input.slice(0, differs));
}

/** Letters and digits alone, since each contender quotes and re-serializes a transcript in its own way. */
export const bare = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, "");

function leaves(value: unknown): string[] {
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leaves) : [String(value)];
}

/** As `pieces`, with each value of the arguments on its own. */
export function piecesByValue({ content, tool_calls = [] }: Message): string[] {
  const calls = tool_calls.flatMap((call) => [call.function.name, ...leaves(JSON.parse(call.function.arguments))]);
  return [content ?? "", ...calls];
}

/** Whether a whole message occurs in one of these prompts, which are `bare`. */
export function wasShown(message: Message, prompts: string[], split = pieces): boolean {
  const wanted = split(message).map(bare);
  return prompts.findLastIndex((prompt) => wanted.every((piece) => prompt.includes(piece))) >= 0;
}

/** Whether a reply holds the expected answer as whole words, whatever the case and punctuation. */
export function matches(reply: string, answer: string | number): boolean {
  const words = (text: string): string =>
    ` ${
      text
        .toLowerCase()
        .match(/\p{sc=Han}|\d+|[\p{sc=Latin}]+/gu)
        ?.join(" ") ?? ""
    } `;
  const wanted = words(String(answer));
  return wanted.trim() !== "" && words(reply).includes(wanted);
}

/** The 95% Wilson interval of a share. */
export function wilson(hits: number, total: number): [number, number] {
  const z = 1.96;
  const middle = (hits + (z * z) / 2) / (total + z * z);
  const half = (z * Math.sqrt((hits * (total - hits)) / total + (z * z) / 4)) / (total + z * z);
  return [Math.max(0, middle - half), Math.min(1, middle + half)];
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1);
  return sum(middle) / middle.length;
}
