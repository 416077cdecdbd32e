// Takes the place of "@ai-sdk/openai" when the manual's recipes are run.
import { setTimeout } from "node:timers/promises";
import type { LanguageModelV3CallOptions, LanguageModelV3Content } from "@ai-sdk/provider";
import { MockLanguageModelV3 } from "ai/test";

/** Notes the first order number that it reads. */
function summarize(input: string): LanguageModelV3Content {
  const order = input.slice(input.lastIndexOf("<transcript>")).match(/PED-\d+/)?.[0];
  const note = order ? `- Complaint about ${order}` : "";
  return { type: "text", text: `<summary>A customer writes to the shop.</summary>\n<notes>\n${note}\n</notes>` };
}

/** Calls the recipe's tool for each file on offer, or else for the order. Then it names the order that it can see. */
function answer({ prompt, tools }: LanguageModelV3CallOptions): LanguageModelV3Content {
  const order = JSON.stringify(prompt).match(/PED-\d+/)?.[0];
  const tool = tools?.find(({ name }) => name !== "recall_conversation");
  const paths = JSON.stringify(tool ?? "").match(/\w+\.ts/g);
  const done = prompt.filter(({ role }) => role === "tool").length;
  const input = (paths?.map((path) => ({ path })) ?? [{ id: order }])[done];
  if (!tool || !input) return { type: "text", text: `Order: ${order}. Tool calls: ${done}.` };
  return { type: "tool-call", toolCallId: `call-${done}`, toolName: tool.name, input: JSON.stringify(input) };
}

export function openai(modelId: string): MockLanguageModelV3 {
  return new MockLanguageModelV3({
    modelId,
    async doGenerate(call) {
      const input = JSON.stringify(call.prompt);
      const isSummary = input.includes("<transcript>");
      // Slower than a reply, so that a summary in the background outlasts its request.
      if (isSummary) await setTimeout(100);
      const part = isSummary ? summarize(input) : answer(call);
      return {
        content: [part],
        finishReason: { unified: part.type === "text" ? "stop" : "tool-calls", raw: undefined },
        usage: {
          inputTokens: { total: undefined, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
          outputTokens: { total: undefined, text: undefined, reasoning: undefined },
        },
        warnings: [],
      };
    },
  });
}
