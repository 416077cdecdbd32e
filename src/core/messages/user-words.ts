import type { Entry } from "./formats/format.js";
import type { Item } from "./item.js";

/**
 * How hosts mark what they put in a user's turn themselves: wholly inside a tag such as <system-reminder> or
 * <tool_response>, or after a label such as ReAct's "Observation:". Any other tag may be wrapping the user's own words.
 */
const HOST_TAG =
  /<([\w-]{0,30}(?:system|reminder|notification|environment|tool|function|result|output|observation|returncode|stdout|stderr)[\w-]{0,30})[\s>]/gi;
/** How models that think aloud mark it. A chat template may have written the opening tag for them. */
const THINKING =
  /^(?:[<[]([\w:|-]{0,12}(?:think|thought|reason|analysis|scratch)[\w|-]{0,12})[>\]][\s\S]*?[<[]\/\1[>\]]|<(?:\w+:)?(?:think(?:ing)?|thoughts?|reasoning)>[\s\S]*|[^`]*?<\/think>)\s*/i;
const HOST_LABEL =
  /^(?:call id: \S+\s+)?(?:\[[^\]\n]{1,200}\] result|observation|(?:tool|function)[ _](?:output|result|response)s?)(?: \([^)\n]{0,80}\))?:/i;

/** The host's blocks at the start of a text, and those on lines of their own after it. */
export function splitHostTags(text: string): { words: string; blocks: string[] } {
  const blocks: string[] = [];
  const unclosed = new Set<string>();
  let words = "";
  let from = 0;
  for (const { 1: name = "", index } of text.includes("</") ? text.matchAll(HOST_TAG) : []) {
    if (index < from || unclosed.has(name)) continue;
    const isApart = /(^|\n)\s*$/.test(text.slice(Math.max(from, index - 200), index)) || /reminder/i.test(name);
    const end = isApart ? text.indexOf(`</${name}>`, index) : from;
    if (end < 0) unclosed.add(name);
    if (!isApart || end < 0) continue;
    words += text.slice(from, index);
    from = end + name.length + 3;
    blocks.push(text.slice(index, from));
  }
  return { words: blocks.length > 0 ? (words + text.slice(from)).trim() : text, blocks };
}

export function withoutThinking(text: string): string {
  const thinking = /[<[]/.test(text) ? THINKING.exec(text.trimStart())?.[0] : undefined;
  return thinking ? text.trimStart().slice(thinking.length) : text;
}

/** What a user or the assistant said, without thinking and without what a host added. */
export function spokenText(entry: Entry): string {
  if (entry.role !== "assistant") return userWords({ entry });
  return entry.parts.flatMap(({ type, text }) => (type === "text" && withoutThinking(text)) || []).join("\n");
}

/** What the user wrote in a message. Anthropic lets them write in the same message that returns results. */
export function userWords({ entry }: Pick<Item, "entry">): string {
  if (entry.role !== "user" && entry.role !== "tool") return "";
  const words: string[] = [];
  let isLabelled = false;
  for (const { type, text } of entry.parts) {
    const own = type === "text" ? splitHostTags(text).words : "";
    const rest = own.trim();
    if (!rest) continue;
    const label = HOST_LABEL.exec(rest)?.[0];
    if (!label && !isLabelled) words.push(own);
    // A label that is a block of its own has its output in the next.
    isLabelled = label === rest;
  }
  return words.join("\n");
}

/** A user message that is more than a host's reminder, screenshot or tool output. */
export function isTyped(item: Item): boolean {
  return item.entry.role === "user" && userWords(item) !== "";
}
