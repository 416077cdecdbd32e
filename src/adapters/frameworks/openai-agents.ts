import { type AgentInputItem, type CallModelInputFilterArgs, type FunctionTool, tool } from "@openai/agents";
import { z } from "zod";
import { TURN_RULES } from "../../core/engine/options.js";
import { recallTool as definition } from "../../core/recall/tool.js";
import type { Summarizer } from "../../core/summarizer.js";
import { type AdapterOptions, checkRecall, createAdapter } from "./adapter.js";
import { trace, writeBack } from "./openai-agents-session.js";

interface FilterOptions<Context> extends AdapterOptions<CallModelInputFilterArgs<Context>> {
  /** The signal of the run, which the SDK does not show to a filter. */
  signal?: AbortSignal;
}

type Filter<Context> = (call: CallModelInputFilterArgs<Context>) => Promise<CallModelInputFilterArgs["modelData"]>;

/** The `callModelInputFilter` of a run or a `Runner`. It edits the copies that the SDK gives it. */
export function summarizerInputFilter<Context = unknown>(
  summarizer: Summarizer,
  options: FilterOptions<Context> = {},
): Filter<Context> {
  const hook = { name: "summarizerInputFilter", rules: { signal: TURN_RULES.signal } };
  const prepare = createAdapter(summarizer, options, hook);

  return async (call) => {
    const { agent, modelData } = call;
    const { input, instructions } = modelData;
    await answerRecalls(input, summarizer);
    const { messages, system } = await prepare(trace(input), call, {
      system: instructions ?? "",
      tools: agent.tools.map((one) =>
        one.type === "function" ? [one.name, one.description, one.parameters] : one.name,
      ),
      replyTokens: agent.modelSettings.maxTokens,
      signal: options.signal,
    });
    const { items, unplaced } = writeBack(messages, input);
    return { input: items, instructions: [system, ...unplaced].filter(Boolean).join("\n\n") || instructions };
  };
}

const TICKET = "summarizerInputFilter puts the earlier messages here. Search ";

/**
 * The SDK shows a tool neither the history nor which run it is in, as runs may share one context object. So the tool
 * returns a ticket, and `summarizerInputFilter` puts in its place what it finds in the messages before that call.
 */
export function recallTool(summarizer: Summarizer): FunctionTool<unknown, z.ZodObject<{ query: z.ZodString }>, string> {
  checkRecall(summarizer);
  const { name, description, parameters } = definition;
  return tool({
    name,
    description,
    parameters: z.object({ query: z.string().describe(parameters.properties.query.description) }),
    execute: () => TICKET + crypto.randomUUID(),
  });
}

/** Searches again at each call: the same messages give the same passages, and a cache here would outlast `erase`. */
async function answerRecalls(input: AgentInputItem[], summarizer: Summarizer): Promise<void> {
  for (const [index, item] of input.entries()) {
    if (item.type !== "function_call_result" || item.name !== definition.name) continue;
    const ticket: unknown = Object(item.output).text ?? item.output;
    if (typeof ticket !== "string" || !ticket.startsWith(TICKET)) continue;
    const before = input.slice(0, index);
    const at = before.findLastIndex((one) => one.type === "function_call" && one.callId === item.callId);
    const asking = before[at];
    if (asking?.type !== "function_call") continue;
    const { text } = await summarizer.search(before.slice(0, at + 1), JSON.parse(asking.arguments).query);
    item.output = { type: "text", text };
  }
}
