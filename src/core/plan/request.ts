import { isRequest } from "../messages/exchanges.js";
import type { Item } from "../messages/item.js";
import { isTyped, userWords } from "../messages/user-words.js";
import type { Digest } from "../state/checkpoint.js";
import type { LiveRequest } from "../state/held.js";
import { MOST_HELD } from "./shares.js";

/**
 * Follows the live request through more messages. It is all that the user has written since the assistant last
 * replied in words. What a host puts in a user's turn never takes its place.
 */
export function followRequest({ asked, added, stage }: LiveRequest, items: readonly Item[]): LiveRequest {
  return items.reduce(follow, { asked, added, stage });
}

/** The positions of the live request, once the messages after the cut have been followed too. */
export function livePositions({ held }: Digest, tail: readonly Item[]): number[] {
  const { asked, added } = followRequest(held, tail);
  return [...asked, ...added];
}

export function liveBeforeCut(
  { held, firstKept }: Digest,
  tail: readonly Item[],
): Pick<LiveRequest, "asked" | "added"> {
  const { asked, added } = followRequest(held, firstKept > 0 ? tail : []);
  const isEarlier = (position: number): boolean => position < firstKept;
  return { asked: asked.filter(isEarlier), added: added.filter(isEarlier) };
}

function follow(request: LiveRequest, item: Item): LiveRequest {
  const { asked, added, stage } = request;
  const { entry, position } = item;
  if (entry.role === "system") return request;
  if (entry.role === "assistant") {
    const isAnswered = endsTurn(item) && (stage === "answered" || speaks(item));
    return { asked, added, stage: isAnswered ? "answered" : "working" };
  }
  if (entry.role === "tool" || (stage === "working" && asked.length > 0)) {
    return { asked, added: userWords(item) ? withinLimit([...added, position]) : added, stage: "working" };
  }

  const isEmpty = asked.length === 0;
  if (isEmpty || (stage === "answered" && isTyped(item))) return { asked: [position], added: [], stage: "asked" };
  if (!isTyped(item) && !entry.parts.some(({ type }) => type === "media")) return request;
  if (stage === "asked") return { asked: withinLimit([...asked, position]), added, stage };
  // A picture with no words may be the user's photo or a host's screenshot. Either way, the last words go with it.
  const hasWords = asked.length === 1 && added.some((earlier) => earlier < (asked[0] ?? 0));
  return { asked: [position], added: hasWords ? added : [...asked, ...added], stage: "asked" };
}

/** An empty message is no reply, and nor is a provider's own item, such as its reasoning or its list of tools. */
function speaks({ entry: { parts, fragment, standing } }: Item): boolean {
  return parts.some(({ type }) => type === "text" || type === "media" || (type === "other" && !fragment && !standing));
}

function endsTurn({ entry: { role, parts } }: Item): boolean {
  const lastOf = (wanted: string): number => parts.findLastIndex(({ type }) => type === wanted);
  // Tools that the provider ran itself come with their results, before the reply.
  const call = lastOf("call");
  return role === "assistant" && (call < 0 || (lastOf("result") > call && lastOf("text") > call));
}

/** Whether a user message goes on with what came before it, so that a cut between the two would leave two user turns in a row. */
export function continues(before: Item[], item: Item): boolean {
  const last = before.findLast(({ entry }) => entry.role !== "system");
  return isRequest(item) && last !== undefined && !isRequest(last) && !(endsTurn(last) && isTyped(item));
}

/** The first and the newest stay. */
export function withinLimit<Value>(values: Value[]): Value[] {
  return values.length > MOST_HELD ? values.toSpliced(1, values.length - MOST_HELD) : values;
}
