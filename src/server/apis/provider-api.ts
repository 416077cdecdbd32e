import type { LanguageModelV3CallOptions, LanguageModelV3ToolCall } from "@ai-sdk/provider";
import type { Fields } from "../../core/base/fields.js";
import type { ModelAnswer, ModelRequest } from "../../core/state/model.js";
import type { Settings } from "../../core/state/settings.js";

/** All that the server knows of one provider API. To add one, write its adapter and list it in `app.ts`. */
export interface ProviderApi {
  /** Whose API it is, as OpenTelemetry names providers. */
  provider: string;
  /** After `/v1` on this server, and after the base URL on the upstream. */
  path: string;

  /** The field by which a request leaves part of its conversation with the provider, if it does. */
  heldUpstream?(request: Fields): string | undefined;
  /** Throws a `Refusal` when the request holds no conversation. */
  readRequest(request: Fields): ChatRequest;
  /** The system prompt that travels beside the messages. `undefined` keeps the summary among the messages. */
  readSystem(request: Fields, summaryRole: Settings["summaryRole"]): string | undefined;
  /** The fields to replace in the request. `system` is given only when the summary was added to it. */
  writeChanges(request: Fields, messages: object[], system: string | undefined): Fields;
  /**
   * For a request that has the provider mark its end for the cache: the same request with that mark written into its last
   * message, from where it can be moved before recalled passages. `changes` are the other fields to replace.
   */
  spellOutCacheMark?(request: Fields, messages: object[]): { messages: object[]; changes: Fields } | undefined;
  /** From an answer or one event of its stream: the items that a later request may name by their ids alone. */
  readOutputItems?(part: Fields): Fields[];
  /** From an answer or one event of its stream: what it adds to the reply's text. */
  readReply(part: Fields): ReplyPiece;

  /** The body of a summary call, without its output limit. */
  writeSummaryRequest(model: string | undefined, messages: ModelRequest["messages"]): Fields;
  /** The field that holds the output limit. */
  outputLimitField: string;
  /** Another field for it, when the upstream's error asks for one. */
  outputLimitFieldAfter?(status: number | undefined, errorBody: string): string | undefined;
  readSummaryAnswer(answer: Fields): Omit<ModelAnswer, "usage">;

  /** For a server that answers with its own model. Throws a `Refusal` for what that model cannot do. */
  toCallOptions(request: Fields): LanguageModelV3CallOptions;
  createReplyWriter(model: string, request: Fields): ReplyWriter;
}

export interface ChatRequest {
  messages: object[];
  tools: unknown;
  /** The schema that the reply must follow. */
  answerFormat: unknown;
  /** The provider adds input of its own: a stored prompt, or what the tools that it runs return. */
  addsInput: boolean;
  /** The request's limit on the reply. */
  replyTokens: number | undefined;
  /** The model needs its earlier thinking sent back. */
  keepThinking: boolean;
}

export interface ReplyPiece {
  text: string;
  /** The model has finished, and did not fail. */
  isLast: boolean;
}

export interface Reply {
  text: string;
  calls: LanguageModelV3ToolCall[];
  /** The AI SDK's finish reason. */
  finish: string;
  inputTokens: number;
  outputTokens: number;
}

/** Writes one reply, as the events of a stream or whole. Tool calls are sent complete, after the text. */
export interface ReplyWriter {
  start(): string[];
  text(delta: string): string[];
  end(reply: Reply): string[];
  /** In place of `end`. The error is in the server's own shape. */
  fail(error: Fields): string;
  whole(reply: Reply): Fields;
}
