import type { ToolSet } from "ai";
import type { Thread } from "../../core/engine/thread/thread.js";
import { recallTool } from "../../core/recall/tool.js";
import type { Sdk } from "./sdk.js";

/** Adds the tool that searches this thread, unless the caller has their own of that name. */
export function withRecall({ jsonSchema }: Sdk, tools: ToolSet, thread: Pick<Thread<unknown>, "search">): ToolSet {
  const recall: ToolSet[string] = {
    description: recallTool.description,
    inputSchema: jsonSchema<{ query: string }>(recallTool.parameters),
    execute: async ({ query }) => (await thread.search(query)).text,
  };
  return { [recallTool.name]: recall, ...tools };
}

/** The tools as the provider receives them, for counting. */
export function describeTools({ asSchema }: Sdk, tools: ToolSet): Promise<object[]> {
  return Promise.all(
    Object.entries(tools).map(async ([name, { description, inputSchema }]) => ({
      name,
      description,
      parameters: await asSchema(inputSchema).jsonSchema,
    })),
  );
}
