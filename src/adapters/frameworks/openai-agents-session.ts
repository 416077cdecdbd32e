// A `Session` of the Agents SDK stores a run's new input as the filter returned it. The SDK knows an item by identity,
// and takes one that it does not know for a rewrite of the oldest item that is missing (applyCallModelInputFilter in
// @openai/agents-core). Left to that, a request joined to the summary would never be stored, or be stored with it.
import type { AgentInputItem } from "@openai/agents";

const SOURCE = Symbol();
type Traced = AgentInputItem & { [SOURCE]?: AgentInputItem };

/** Counted, and never sent: the room for the two messages that `writeBack` may add. */
const SPARE: Traced = { role: "system", content: "" };

function partsOf(item: AgentInputItem): object[] | undefined {
  if (!("role" in item) || item.role !== "user") return undefined;
  return typeof item.content === "string" ? [{ type: "input_text", text: item.content }] : item.content;
}

/** Copies that remember their source. A user's text is a list, so that what is joined to it stays a part of its own. */
export function trace(input: AgentInputItem[]): Traced[] {
  const copies = input.map((item) => {
    const content = partsOf(item);
    return { ...item, ...(content && { content }), [SOURCE]: item } as Traced;
  });
  return [SPARE, SPARE, ...copies];
}

/**
 * Writes prepared messages into the SDK's own objects, with the summary and recalled passages as separate messages.
 * A session stores any item that is added, so a text with no summarized item to replace is left `unplaced`.
 */
export function writeBack(
  messages: Traced[],
  input: AgentInputItem[],
): { items: AgentInputItem[]; unplaced: string[] } {
  const kept = new Set(messages.map((message) => message[SOURCE]));
  // What must not be stored takes the place of a summarized item, at best one that was not a user's.
  const dropped = input.filter((item) => !kept.has(item));
  const hosts = [...dropped.filter(partsOf).reverse(), ...dropped.filter((item) => !partsOf(item))];
  const unplaced: string[] = [];
  function unstored(item: object): AgentInputItem[] {
    const host = hosts.pop();
    if (host) return [overwrite(host, item)];
    for (const part of partsOf(item as AgentInputItem) ?? []) unplaced.push(Object(part).text);
    return [];
  }
  const firstCall = input.slice(-1).some(partsOf);

  const items = messages.flatMap((traced) => {
    const { [SOURCE]: source, ...message } = traced;
    if (traced === SPARE) return [];
    if (!source) return unstored(message);
    const [own, parts] = [partsOf(source), partsOf(traced)];
    if (!own || !parts) return [overwrite(source, message)];
    const joined = parts.slice(0, parts.length - own.length);
    const content = parts.slice(joined.length);
    const before = joined.length > 0 ? unstored({ role: "user", content: joined }) : [];
    if (JSON.stringify(content) === JSON.stringify(own)) return [...before, source];
    // A request that an earlier call of this run sent whole stays whole in the session.
    return [...before, overwrite((firstCall ? undefined : hosts.pop()) ?? source, { ...message, content })];
  });
  return { items, unplaced };
}

function overwrite(target: object, item: object): AgentInputItem {
  for (const key of Object.keys(target)) if (!(key in item)) Reflect.deleteProperty(target, key);
  return Object.assign(target, item) as AgentInputItem;
}
