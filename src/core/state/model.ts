export interface ModelRequest {
  messages: { role: "system" | "user" | "assistant"; content: string }[];
  maxOutputTokens: number;
  signal: AbortSignal;
}

export interface ModelAnswer {
  text: string;
  /** `"length"` when the output cap stopped it, `"content-filter"` for a refusal, `"tool-calls"` for a call. */
  finishReason?: string;
  usage?: { inputTokens?: number; outputTokens?: number };
}

/** May throw. An error's `status` or `statusCode` and its `Retry-After` header decide whether it is tried again. */
export type ModelFunction = (request: ModelRequest) => Promise<string | ModelAnswer> | string | ModelAnswer;

/** An AI SDK language model of specification v2, v3 or v4. */
export interface AiSdkModel {
  readonly specificationVersion: string;
  readonly modelId: string;
  doGenerate(options: never): PromiseLike<unknown>;
}

/** A LangChain chat model. */
export interface LangChainModel {
  invoke(input: never, options?: never): Promise<unknown>;
}

/** `"extractive"` calls no model: it picks sentences from the conversation. */
export type Model = ModelFunction | AiSdkModel | LangChainModel | "extractive";

/** What a model is called for: a summary, or an agent's reply to the user. */
export type Job = "summary" | "reply";

/** Any model, converted at the edge into the one shape that the core calls. */
export type Generate = (request: ModelRequest) => Promise<ModelAnswer>;
