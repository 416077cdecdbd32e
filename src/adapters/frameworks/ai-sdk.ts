import { z } from "zod";
import type { Fields } from "../../core/base/fields.js";
import { recallTool as definition } from "../../core/recall/tool.js";
import type { Summarizer } from "../../core/summarizer.js";
import { type AdapterOptions, checkRecall, createAdapter, type Remember } from "./adapter.js";

/** The call options of a language model, as far as AI SDK 6 and 7 agree on them. */
interface Call {
  prompt: { role: string; content: unknown }[];
  tools?: unknown;
  maxOutputTokens?: number;
  abortSignal?: AbortSignal;
  headers?: Record<string, string | undefined>;
  providerOptions?: Record<string, Fields>;
}

/** A part of a result or of a stream, as far as AI SDK 6 and 7 agree on it. */
interface Part {
  type: string;
  id?: string;
  text?: string;
  delta?: string;
  providerExecuted?: boolean;
}

interface Middleware {
  readonly specificationVersion: "v3";
  transformParams<Params extends Call>(options: { params: Params }): Promise<Params>;
  wrapGenerate<Result extends { content: Part[] }>(options: {
    doGenerate(): PromiseLike<Result>;
    params: Call;
  }): Promise<Result>;
  wrapStream<Result extends { stream: ReadableStream<Part> }>(options: {
    doStream(): PromiseLike<Result>;
    params: Call;
  }): Promise<Result>;
}

interface RecallTool {
  description: string;
  inputSchema: z.ZodType<{ query: string }>;
  execute(input: { query: string }, options: { messages: object[] }): Promise<string>;
}

// Asked for at run time, so that a bundle for an edge runtime still builds.
const hooks = globalThis.process?.getBuiltinModule?.("node:async_hooks");
/** Set while a summary is being written, for a summary model that is itself wrapped in this middleware. */
const summarizing = hooks && new hooks.AsyncLocalStorage<true>();

/**
 * Middleware for `wrapLanguageModel` that fits every call, and every step of a tool loop, into the budget.
 * `@ai-sdk/openai` 3 sends an assistant's text by its `itemId` unless `store` is false, which undoes any shortening of it.
 */
export function summarizerMiddleware(summarizer: Summarizer, options: AdapterOptions<Call> = {}): Middleware {
  const prepare = createAdapter(summarizer, options, {
    name: "summarizerMiddleware",
    around: (work) => (summarizing ? summarizing.run(true, work) : work()),
  });
  // The SDK hands the wrappers the object that `transformParams` returned.
  const remembers = new WeakMap<Call, Remember | undefined>();
  return {
    specificationVersion: "v3",
    async transformParams({ params }) {
      if (summarizing?.getStore()) return params;
      const { prompt, tools, maxOutputTokens: replyTokens, abortSignal: signal } = params;
      const { messages, remember } = await prepare(prompt, params, { tools, replyTokens, signal });
      const fitted = { ...params, prompt: messages.map(withParts) };
      remembers.set(fitted, remember);
      return fitted;
    },
    async wrapGenerate({ doGenerate, params }) {
      const result = await doGenerate();
      await remembers.get(params)?.(replyOf(result.content));
      return result;
    },
    async wrapStream({ doStream, params }) {
      const result = await doStream();
      const remember = remembers.get(params);
      return remember ? { ...result, stream: result.stream.pipeThrough(remembering(remember)) } : result;
    },
  };
}

/** A prompt of nothing but text does not give its format away, and providers take a user's content only as a list. */
function withParts(message: Call["prompt"][number]): Call["prompt"][number] {
  const { role, content } = message;
  if (role === "system" || typeof content !== "string") return message;
  return { ...message, content: [{ type: "text", text: content }] };
}

/** A step that calls a tool is sent back with its results, and one that failed is no reply. */
function isUnfinished({ type, providerExecuted }: Part): boolean {
  return type === "error" || (type === "tool-call" && !providerExecuted);
}

/** The reply as the message that the host would resend. */
function replyOf(parts: Part[]): object[] {
  const content = parts.flatMap(({ type, text }) => (type === "text" && text ? [{ type, text }] : []));
  return content.length === 0 || parts.some(isUnfinished) ? [] : [{ role: "assistant", content }];
}

/** Passes each part on at once. The stream closes when its reply has been filed. */
function remembering<Chunk extends Part>(remember: Remember): TransformStream<Chunk, Chunk> {
  const texts = new Map<string | undefined, string>();
  const unfinished: Part[] = [];
  return new TransformStream({
    transform(part, controller) {
      controller.enqueue(part);
      if (part.type === "text-delta") texts.set(part.id, (texts.get(part.id) ?? "") + part.delta);
      if (isUnfinished(part)) unfinished.push(part);
    },
    flush: () => remember(replyOf([...unfinished, ...[...texts.values()].map((text) => ({ type: "text", text }))])),
  });
}

/** Spread it into `tools`. It searches the messages of the call that runs it. */
export function recallTool(summarizer: Summarizer): { recall_conversation: RecallTool } {
  checkRecall(summarizer);
  return {
    recall_conversation: {
      description: definition.description,
      inputSchema: z.object({ query: z.string().describe(definition.parameters.properties.query.description) }),
      execute: async ({ query }, { messages }) => (await summarizer.search(messages, query)).text,
    },
  };
}
