import { SummarizerError } from "../../core/base/errors.js";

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

/** The SDK's own words for this do not name the fix. */
export function explainVersion(error: unknown): unknown {
  if (Object(error).name !== "AI_UnsupportedModelVersionError") return error;
  const message =
    `The installed "ai" cannot run a model of specification ${Object(error).version}. ` +
    "A model of v4 needs version 7. Run: npm install ai@7";
  return new SummarizerError("invalid_setting", message, { setting: "model", cause: error });
}
