import { type Attributes, SpanKind } from "@opentelemetry/api";
import { inSpan } from "../base/span.js";
import type { Model, ModelAnswer, ModelRequest } from "../state/model.js";

/** Where the GenAI conventions have a name of their own for one of the AI SDK's or LangChain's providers. */
const PROVIDERS: Record<string, string> = {
  "amazon-bedrock": "aws.bedrock",
  chat_bedrock_converse: "aws.bedrock",
  azure: "azure.ai.openai",
  azure_openai: "azure.ai.openai",
  google: "gcp.gen_ai",
  googlegenerativeai: "gcp.gen_ai",
  mistral: "mistral_ai",
  xai: "x_ai",
};

/** One call to the summary model, retries included, as an inference span of the GenAI conventions. */
export function traceCall(
  model: Model,
  { maxOutputTokens }: Pick<ModelRequest, "maxOutputTokens">,
  call: () => Promise<ModelAnswer>,
): Promise<ModelAnswer> {
  const { name, provider } = identify(model);
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": provider,
    "gen_ai.request.model": name,
    "gen_ai.request.max_tokens": maxOutputTokens,
  };
  return inSpan(name ? `chat ${name}` : "chat", { kind: SpanKind.CLIENT, attributes, describe }, call);
}

function describe({ usage, finishReason }: ModelAnswer): Attributes {
  return {
    "gen_ai.usage.input_tokens": usage?.inputTokens,
    "gen_ai.usage.output_tokens": usage?.outputTokens,
    "gen_ai.response.finish_reasons": finishReason ? [finishReason] : undefined,
  };
}

/** An AI SDK model has `modelId` and a `provider` such as "openai.chat". LangChain's has `model` and `_llmType()`. */
function identify(model: Model): { name: string | undefined; provider: string } {
  const fields = Object(model);
  const name = [fields.modelId, fields.model].find((value) => typeof value === "string");
  const [provider = ""] = String(fields.provider ?? fields._llmType?.() ?? "custom").split(".");
  return { name, provider: PROVIDERS[provider] ?? provider };
}
