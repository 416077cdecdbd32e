import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { LanguageModelV3 } from "@ai-sdk/provider";
import { generateText } from "ai";
import { SUMMARY_TOKENS, type SummaryModel } from "./contenders/contender.js";
import type { Message } from "./data.js";
import { pieces } from "./measures.js";

const FOLDER = fileURLToPath(new URL(".cache/", import.meta.url));

/** Tool calls and results become text, since not every model takes them. */
export function asText(message: Message): { role: "system" | "user" | "assistant"; content: string } {
  const content = pieces(message).join(" ").trim();
  return message.role === "tool"
    ? { role: "user", content: `Tool result: ${content}` }
    : { role: message.role, content };
}

/** Keeps each answer on disk under the hash of its request, so that a run resumes and equal prompts are paid for once. */
export function cachedModel(model: LanguageModelV3, label: string, abortSignal: AbortSignal): SummaryModel {
  mkdirSync(FOLDER, { recursive: true });
  return async (prompt, maxOutputTokens = SUMMARY_TOKENS) => {
    const request = { messages: prompt.map(asText), maxOutputTokens, temperature: 0 };
    const hash = createHash("sha256").update(JSON.stringify([label, request]));
    const path = `${FOLDER}${hash.digest("hex")}.json`;
    if (existsSync(path)) return JSON.parse(readFileSync(path, "utf8")).answer;
    const { text, finishReason } = await generateText({ ...request, model, abortSignal, allowSystemInMessages: true });
    const answer = { text, finishReason };
    writeFileSync(`${path}.part`, JSON.stringify({ model: label, request, answer }, null, 2));
    renameSync(`${path}.part`, path);
    return answer;
  };
}
