import type { StoredSummary } from "../../core/engine/stored-summary.js";
import type { Part } from "../../core/messages/formats/format.js";
import { readEntry } from "../../core/messages/item.js";
import { count } from "./terminal.js";

const SPEAKERS = { system: "System", user: "User", assistant: "Assistant", tool: "Tool" };

/** A message of any format, as lines that say who speaks. Its text is unchanged. */
export function showMessage(message: object): string {
  const { role, parts } = readEntry(message, 0).entry;
  const line = (part: Part): string => {
    if (part.type === "call") return `Assistant calls ${part.name}: ${part.text}`;
    if (part.type === "result") return `Tool: ${part.text}`;
    if (part.type === "media") return `${SPEAKERS[role]}: [${part.kind}]`;
    return `${SPEAKERS[role]}${part.type === "reasoning" ? " (reasoning)" : ""}: ${part.text}`;
  };
  return parts.map(line).join("\n");
}

export function showMessages({ messages, system }: { messages: object[]; system?: string }): string {
  return [...(system ? [`System: ${system}`] : []), ...messages.map(showMessage)].join("\n\n");
}

export function showSummary({ summary, summarizedMessages, factsText }: StoredSummary): string {
  const head =
    summary === undefined ? "No summary yet." : `Summary of ${count(summarizedMessages, "message")}:\n${summary}`;
  return factsText ? `${head}\n\n${factsText}` : head;
}
