import type { ModelMessage, ToolResultPart, UserContent } from "ai";
import { SummarizerError } from "../../core/base/errors.js";
import { decodeMessages } from "../../core/messages/formats/codec.js";
import type { Store, StoredMessage } from "../../core/state/store.js";
import type { Sdk } from "./sdk.js";

type Reply = { text: string; messages: ModelMessage[] };

const NO_RESULT = "This call has no result: the conversation went on before it was answered.";
/** How many of the last stored messages are searched for calls with no result. */
const RECENT_MESSAGES = 64;

function partsOf({ content }: ModelMessage): Exclude<ModelMessage["content"], string>[number][] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

function decodeRows(rows: StoredMessage[]): Promise<ModelMessage[]> {
  return decodeMessages(rows.map(({ json }) => json)) as Promise<ModelMessage[]>;
}

/** Checked before it is stored, because a stored message that the AI SDK refuses would stop every later run. */
export function toMessages({ modelMessageSchema }: Sdk, input: unknown): ModelMessage[] {
  if (typeof input === "string" && input.trim()) return [{ role: "user", content: input }];
  const wrong = Array.isArray(input) && input.findIndex((message) => !modelMessageSchema.safeParse(message).success);
  if (wrong === -1) return input as ModelMessage[];
  const fault = wrong === false ? "The input is empty or not text" : `Message ${wrong} of the input is not valid`;
  const message = `${fault}. Pass the user's text, or AI SDK messages such as [{ role: "user", content: "Hello" }].`;
  throw new SummarizerError("invalid_message", message);
}

/** Providers refuse a user's turn after a call with no result, so a call that was left waiting is closed first. */
export async function closeWaitingCalls(store: Store, id: string, input: ModelMessage[]): Promise<ModelMessage[]> {
  const firstAfterResults = input.findIndex(({ role }) => role !== "tool");
  const length = firstAfterResults < 0 ? 0 : ((await store.load(id))?.length ?? 0);
  if (length === 0) return input;
  const rows = await store.read(id, [[Math.max(0, length - RECENT_MESSAGES), length]]);
  const tail = [...(await decodeRows(rows)), ...input.slice(0, firstAfterResults)];
  const lastTurn = tail.findLastIndex(({ role }) => role !== "tool");
  const parts = tail.slice(Math.max(0, lastTurn)).flatMap(partsOf);
  const answered = new Set(parts.flatMap((part) => (part.type === "tool-result" ? [part.toolCallId] : [])));
  const content = parts.flatMap((part): ToolResultPart[] => {
    if (part.type !== "tool-call" || part.providerExecuted || answered.has(part.toolCallId)) return [];
    const { toolCallId, toolName } = part;
    return [{ type: "tool-result", toolCallId, toolName, output: { type: "error-text", value: NO_RESULT } }];
  });
  return content.length > 0 ? input.toSpliced(firstAfterResults, 0, { role: "tool", content }) : input;
}

/** A run that failed leaves a user's turn with no reply, and some chat templates refuse two of those in a row. */
export function joinUserTurns(messages: ModelMessage[]): ModelMessage[] {
  const joined: ModelMessage[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === "user" && message.role === "user") {
      const content = [...partsOf(last), ...partsOf(message)] as UserContent;
      joined[joined.length - 1] = { ...last, ...message, content };
    } else joined.push(message);
  }
  return joined;
}

/** A model may spend all its tokens on reasoning. Stored, that would pass for the reply, and forbid another try. */
export function withoutEmptyReply(produced: ModelMessage[]): ModelMessage[] {
  const last = produced.at(-1);
  const isEmpty =
    last?.role === "assistant" &&
    partsOf(last).every((part) => part.type === "reasoning" || (part.type === "text" && !part.text.trim()));
  return isEmpty ? produced.slice(0, -1) : produced;
}

/** What the run that answered the input which ends before position `from` added, if one did. */
export async function storedReply(store: Store, id: string, from: number): Promise<Reply | undefined> {
  const length = (await store.load(id))?.length ?? from;
  const rows = await store.read(id, [[from, length]]);
  const later = await decodeRows(rows);
  // A summary has replaced the reply.
  if (rows.length < length - from && rows[0]?.position !== from) return { text: "", messages: [] };

  // An assistant message that is followed by results was a step on the way.
  const end = later.findIndex(({ role }, at) => role === "assistant" && later[at + 1]?.role !== "tool");
  const reply = later[end];
  if (!reply) return undefined;
  const text = partsOf(reply).flatMap((part) => (part.type === "text" ? [part.text] : []));
  return { text: text.join(""), messages: later.slice(0, end + 1) };
}
