import type { ToolSet } from "ai";
import { SummarizerError } from "../../core/base/errors.js";
import type { Thread } from "../../core/engine/thread/thread.js";
import { recallTool } from "../../core/recall/tool.js";

/** What an agent uses of the package `ai`. Versions 6 and 7 both have it. */
export type Sdk = Pick<
  typeof import("ai"),
  "generateText" | "streamText" | "asSchema" | "jsonSchema" | "modelMessageSchema"
>;

/** The application's own `ai`. Bundlers include it if it is installed, and inside `try` they build without it. */
export async function loadSdk(): Promise<Sdk> {
  try {
    const { generateText, streamText, asSchema, jsonSchema, modelMessageSchema } = await import("ai");
    // Vite puts an empty module in the place of an optional peer that is missing.
    if (!modelMessageSchema) throw new Error('The package "ai" is missing or too old.');
    return { generateText, streamText, asSchema, jsonSchema, modelMessageSchema };
  } catch (cause) {
    const message =
      'createAgent needs the package "ai", version 6 or 7, and could not load it. ' +
      "Run: npm install ai (on Node 20, npm install ai@6)";
    throw new SummarizerError("model_unavailable", message, { cause });
  }
}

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

/** The SDK's own words for this do not name the fix. */
export function explainVersion(error: unknown): unknown {
  if (Object(error).name !== "AI_UnsupportedModelVersionError") return error;
  const message =
    `The installed "ai" cannot run a model of specification ${Object(error).version}. ` +
    "A model of v4 needs version 7. Run: npm install ai@7";
  return new SummarizerError("invalid_setting", message, { setting: "model", cause: error });
}

/** An error in the middle of a stream arrives as the provider's own JSON, which version 7 wraps as `data`. */
export function toError(thrown: unknown): Error {
  if (thrown instanceof Error) {
    if (thrown.name === "AI_StreamProviderError") thrown.cause ??= Object(thrown).data;
    return thrown;
  }
  const { message, error, type, code } = Object(thrown);
  const words = [thrown, message, Object(error).message, error].find((one) => typeof one === "string" && one);
  // Callers branch on `type` and `code`.
  return Object.assign(new Error(words ?? JSON.stringify(thrown), { cause: thrown }), { type, code });
}
