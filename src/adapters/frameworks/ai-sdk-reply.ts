// Reads a model's reply as the message that the host would resend.
import type { Remember } from "./adapter.js";

/** A part of a result or of a stream, as far as AI SDK 6 and 7 agree on it. */
export interface Part {
  type: string;
  id?: string;
  text?: string;
  delta?: string;
  providerExecuted?: boolean;
}

/** A step that calls a tool is sent back with its results, and one that failed is no reply. */
function isUnfinished({ type, providerExecuted }: Part): boolean {
  return type === "error" || (type === "tool-call" && !providerExecuted);
}

export function replyOf(parts: Part[]): object[] {
  const content = parts.flatMap(({ type, text }) => (type === "text" && text ? [{ type, text }] : []));
  return content.length === 0 || parts.some(isUnfinished) ? [] : [{ role: "assistant", content }];
}

/** Passes each part on at once. The stream closes when its reply has been filed. */
export function remembering<Chunk extends Part>(remember: Remember): TransformStream<Chunk, Chunk> {
  const texts = new Map<string | undefined, string>();
  const unfinished: Part[] = [];
  return new TransformStream({
    transform(part, controller) {
      controller.enqueue(part);
      if (part.type === "text-delta") texts.set(part.id, (texts.get(part.id) ?? "") + part.delta);
      if (isUnfinished(part)) unfinished.push(part);
    },
    flush: () => remember(replyOf([...unfinished, ...[...texts.values()].map((text) => ({ type: "text", text }))])),
  });
}
