import type { LanguageModelV3, LanguageModelV3CallOptions } from "@ai-sdk/provider";

export interface LocalModel extends LanguageModelV3 {
  /** The most tokens that a prompt and its answer may take together. */
  readonly contextWindow: number;
  /** False for a model too small to follow the form of notes. It is asked for a plain summary. */
  readonly writesNotes: boolean;
}

export type LocalModelProgress =
  /** `done` and `total` are bytes. */
  | { stage: "download" | "convert"; model: string; done: number; total: number }
  /** `model` is used in place of a better default, for the reason in `message`. */
  | { stage: "fallback"; model: string; message: string };

export interface LocalModelOptions {
  /** Must not throw: that fails the load. */
  onProgress?: (progress: LocalModelProgress) => void;
  /** Stops a download, conversion or load. It has no effect on later calls to the model. */
  signal?: AbortSignal;
  /** Defaults to `summarizer-node` under `HF_HOME`. */
  cacheDirectory?: string;
}

export interface OpenOptions extends LocalModelOptions {
  env: Record<string, string | undefined>;
}

export interface PromptTurn {
  role: "system" | "user" | "assistant";
  text: string;
}

export interface EngineRequest
  extends Pick<LanguageModelV3CallOptions, "maxOutputTokens" | "temperature" | "topK" | "topP" | "seed"> {
  turns: PromptTurn[];
  signal?: AbortSignal;
  onText(text: string): void;
}

export interface EngineResult {
  finishReason: "stop" | "length";
  inputTokens: number;
  /** How many of the input tokens were left evaluated by the previous call. */
  cachedTokens: number;
  outputTokens: number;
}

/** A loaded model. It serves one request at a time. */
export interface LocalEngine {
  contextWindow: number;
  parameters: number;
  generate(request: EngineRequest): Promise<EngineResult>;
}
