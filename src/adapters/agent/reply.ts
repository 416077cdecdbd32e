import type { ModelMessage } from "ai";
import { decodeMessages } from "../../core/messages/formats/codec.js";
import type { Store } from "../../core/state/store.js";
import type { AgentResult } from "./types.js";

function partsOf({ content }: ModelMessage): Exclude<ModelMessage["content"], string>[number][] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

/** A model may spend all its tokens on reasoning. Stored, that would pass for the reply, and forbid another try. */
export function withoutEmptyReply(produced: ModelMessage[]): ModelMessage[] {
  const last = produced.at(-1);
  const isEmpty =
    last?.role === "assistant" &&
    partsOf(last).every((part) => part.type === "reasoning" || (part.type === "text" && !part.text.trim()));
  return isEmpty ? produced.slice(0, -1) : produced;
}

/** The result of the run that answered the input which ends before position `from`, if one did. */
export async function storedReply(store: Store, id: string, from: number): Promise<AgentResult | undefined> {
  const length = (await store.load(id))?.length ?? from;
  const rows = await store.read(id, [[from, length]]);
  const later = (await decodeMessages(rows.map(({ json }) => json))) as ModelMessage[];
  const repeated = { finishReason: "repeated", reports: [], usage: { inputTokens: 0, outputTokens: 0 } };
  // A summary has replaced the reply.
  if (rows.length < length - from && rows[0]?.position !== from) return { ...repeated, text: "", messages: [] };

  // An assistant message that is followed by results was a step on the way.
  const end = later.findIndex(({ role }, at) => role === "assistant" && later[at + 1]?.role !== "tool");
  const reply = later[end];
  if (!reply) return undefined;
  const text = partsOf(reply).flatMap((part) => (part.type === "text" ? [part.text] : []));
  return { ...repeated, text: text.join(""), messages: later.slice(0, end + 1) };
}

/** An error in the middle of a stream arrives as the provider's own JSON, which version 7 wraps as `data`. */
export function toError(thrown: unknown): Error {
  if (thrown instanceof Error) {
    if (thrown.name === "AI_StreamProviderError") thrown.cause ??= Object(thrown).data;
    return thrown;
  }
  const { message, error, type, code } = Object(thrown);
  const words = [thrown, message, Object(error).message, error].find((one) => typeof one === "string" && one);
  // Callers branch on `type` and `code`.
  return Object.assign(new Error(words ?? JSON.stringify(thrown), { cause: thrown }), { type, code });
}
