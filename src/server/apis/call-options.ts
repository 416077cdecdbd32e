import type {
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  LanguageModelV3ToolChoice,
} from "@ai-sdk/provider";
import { z } from "zod";
import { textOfContent } from "../../adapters/models/answer.js";
import type { Fields } from "../../core/base/fields.js";
import { readEntry, textOf } from "../../core/messages/item.js";
import { check } from "../http/body.js";
import { Refusal } from "../http/refusal.js";

const schema = z.record(z.string(), z.unknown());
const toolFields = z.object({ name: z.string(), description: z.string().nullish(), parameters: schema.nullish() });
const number = z.number().nullish();

/** The fields of OpenAI's chat API and Anthropic's that a model of the AI SDK can honour. Either route takes both. */
const request = z.object({
  max_tokens: number,
  max_completion_tokens: number,
  temperature: number,
  top_p: number,
  stop: z.union([z.string(), z.array(z.string())]).nullish(),
  stop_sequences: z.array(z.string()).nullish(),
  n: z.literal(1).nullish(),
  tools: z.array(z.union([z.object({ function: toolFields }), toolFields.extend({ input_schema: schema })])).nullish(),
  tool_choice: z
    .union([z.string(), z.object({ type: z.string(), name: z.string().optional(), function: toolFields.optional() })])
    .nullish(),
  response_format: z.object({ type: z.string(), json_schema: z.object({ schema }).optional() }).nullish(),
});

export function toCallOptions(fields: Fields): LanguageModelV3CallOptions {
  const given = check(request, fields);
  const format = given.response_format;
  return {
    prompt: toPrompt(fields),
    maxOutputTokens: given.max_completion_tokens ?? given.max_tokens ?? undefined,
    temperature: given.temperature ?? undefined,
    topP: given.top_p ?? undefined,
    stopSequences: given.stop_sequences ?? (given.stop ? [given.stop].flat() : undefined),
    tools: given.tools?.map((tool) => {
      const { name, description, parameters } = "function" in tool ? tool.function : tool;
      const inputSchema = ("input_schema" in tool ? tool.input_schema : parameters) ?? { type: "object" };
      return { type: "function", name, description: description ?? undefined, inputSchema };
    }),
    toolChoice: given.tool_choice ? toChoice(given.tool_choice) : undefined,
    responseFormat: format?.type.startsWith("json") ? { type: "json", schema: format.json_schema?.schema } : undefined,
  };
}

function toChoice(choice: NonNullable<z.infer<typeof request>["tool_choice"]>): LanguageModelV3ToolChoice {
  const [type, toolName] = typeof choice === "string" ? [choice] : [choice.type, choice.function?.name ?? choice.name];
  if (toolName) return { type: "tool", toolName };
  return { type: type === "none" || type === "auto" ? type : "required" };
}

function toPrompt({ system, messages }: Fields): LanguageModelV3Prompt {
  const toolNames = new Map<string | undefined, string>();
  const prompt: LanguageModelV3Prompt = system ? [{ role: "system", content: textOfContent(system) }] : [];
  for (const [index, message] of (messages as object[]).entries()) {
    const { entry } = readEntry(message, index);
    if (entry.parts.some(({ type }) => type === "media")) {
      throw new Refusal(400, "invalid_message", "Images, sound and files need a server that has --upstream.");
    }
    const text = textOf(entry);
    const content: Extract<LanguageModelV3Message, { role: "assistant" }>["content"] = text
      ? [{ type: "text", text }]
      : [];
    for (const part of entry.parts) {
      const toolCallId = ("id" in part && part.id) || "";
      if (part.type === "call") {
        toolNames.set(toolCallId, part.name);
        content.push({ type: "tool-call", toolCallId, toolName: part.name, input: parseToolInput(part.text) });
      } else if (part.type === "result") {
        const output = { type: "text" as const, value: part.text };
        const toolName = toolNames.get(toolCallId) ?? "";
        prompt.push({ role: "tool", content: [{ type: "tool-result", toolCallId, toolName, output }] });
      }
    }
    const last = prompt.at(-1);
    if (entry.role === "system") prompt.push({ role: "system", content: text });
    // The Responses API spreads one turn over several items.
    else if (entry.role === "assistant" && last?.role === "assistant") last.content.push(...content);
    else if (entry.role === "assistant") prompt.push({ role: "assistant", content });
    else if (text) prompt.push({ role: "user", content: [{ type: "text", text }] });
  }
  return prompt;
}

/** Arguments that are not JSON, which models sometimes write, count as none. */
export function parseToolInput(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return {};
  }
}
