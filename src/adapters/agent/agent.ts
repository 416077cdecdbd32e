import type { ModelMessage } from "ai";
import { Queues } from "../../core/base/async.js";
import { SummarizerError } from "../../core/base/errors.js";
import { checkOptions, isCount, isStore, isText, oneOf, type Rules } from "../../core/base/options.js";
import { remembering } from "../../core/base/remembering.js";
import { TURN_RULES } from "../../core/engine/options.js";
import type { Thread } from "../../core/engine/thread/thread.js";
import type { Erasure } from "../../core/engine/users/erase.js";
import { WHOSE_RULES, type Whose } from "../../core/engine/users/ticket.js";
import type { Model } from "../../core/state/model.js";
import type { Store } from "../../core/state/store.js";
import type { Summarizer } from "../../core/summarizer.js";
import { createSummarizer } from "../create-summarizer.js";
import { agentModel } from "./model.js";
import { type AgentInput, type AgentResult, type RunOptions, runAgent, type StepHooks } from "./run.js";
import { loadSdk, type Sdk } from "./sdk.js";

export interface AgentOptions {
  /** Answers the user. Only an AI SDK model can call tools. */
  model: Exclude<Model, "extractive">;
  /** The system prompt. It is not stored. It counts toward the summarizer's `maxTokens`, if that is given. */
  instructions?: string;
  /** AI SDK tools, by name. */
  tools?: Record<string, { inputSchema?: unknown }>;
  /** Keeps the threads. By default, the summarizer's own memory. */
  store?: Store;
  /** Off, the default, sends the whole history. On, it uses `summarizer`, or else the agent's own model. */
  summarizeMemory?: boolean;
  summarizer?: Summarizer;
  /** The most model calls for one input. By default 20. */
  maxSteps?: number;
}

export interface Agent {
  generate(input: AgentInput, options: RunOptions): Promise<AgentResult>;
  /** The run goes on whether or not `textStream` is read. A failure reaches both. */
  stream(input: AgentInput, options: RunOptions): { textStream: AsyncIterable<string>; result: Promise<AgentResult> };
  /** A conversation of this agent, to read, search, pin to or clear. */
  thread(id: string, options?: Whose): Thread<ModelMessage>;
  /** `summarizer.erase` on this agent's store. */
  erase(target: Erasure): Promise<number>;
}

const isTool = (tool: unknown): boolean => "inputSchema" in Object(tool);
const RULES: Rules<keyof AgentOptions> = {
  model: [() => true, ""],
  instructions: isText,
  tools: [
    (tools) => typeof tools === "object" && !Array.isArray(tools) && Object.values(Object(tools)).every(isTool),
    "AI SDK tools by name, such as { getOrder: tool({ inputSchema, execute }) }",
  ],
  store: isStore,
  summarizeMemory: oneOf(true, false),
  summarizer: [(value) => typeof Object(value).thread === "function", "what createSummarizer returns"],
  maxSteps: isCount(1),
};
const RUN_RULES: Rules<keyof RunOptions> = {
  threadId: isText,
  ...WHOSE_RULES,
  key: isText,
  signal: TURN_RULES.signal,
  onEvent: TURN_RULES.onEvent,
};

/** Agents that share a store take turns on its threads. */
const runsOf = remembering((_: Store) => new Queues(), new WeakMap());

/** Its runs need the package `ai`, version 6 or 7. */
export function createAgent(options: AgentOptions): Agent {
  return createAgentWith(options, {});
}

/** What the CLI and the server give an agent. Not public. */
interface Host extends StepHooks {
  /** By default, the application's own. */
  sdk?: Sdk;
  /** For an agent that serves one request: its runs count as begun then. */
  arrivedAt?: number;
}

export function createAgentWith(given: AgentOptions, { sdk, arrivedAt, ...hooks }: Host): Agent {
  const options = checkOptions(given, RULES, "createAgent");
  const { instructions, tools = {}, summarizeMemory = false, maxSteps = 20 } = options;
  if (options.summarizer && !summarizeMemory) {
    const message = "A summarizer was given, but summarizeMemory is off. Set summarizeMemory: true, or remove it.";
    throw new SummarizerError("invalid_setting", message, { setting: "summarizeMemory" });
  }
  const needsTools = Object.keys(tools).length > 0 || options.summarizer?.settings.recall === "tool";
  const model = agentModel(options.model, { needsTools });
  const summarizer = options.summarizer ?? createSummarizer({ model: options.model });
  const { store = summarizer.memory } = options;
  const runs = runsOf(store);
  const setup = { model, isSdkModel: model === options.model, instructions, tools, store, maxSteps, hooks };

  function thread(id: string, whose: Whose = {}): Thread<ModelMessage> {
    if (id === undefined) throw noThread("id", 'agent.thread("ticket-4812")');
    return summarizer.thread(id, { ...checkOptions(whose, WHOSE_RULES, "agent.thread"), store });
  }

  async function run(input: AgentInput, how: RunOptions, onText?: (text: string) => void): Promise<AgentResult> {
    const method = onText ? "stream" : "generate";
    const { threadId, user, scope, ...rest } = checkOptions(how ?? {}, RUN_RULES, method);
    if (!threadId) throw noThread("threadId", `agent.${method}(input, { threadId: "ticket-4812" })`);
    // Taken before the run waits for its turn, so that a deletion during that wait counts too.
    const startedAt = arrivedAt ?? Date.now();
    const turn = { ...setup, ...rest, onText, startedAt, thread: thread(threadId, { user, scope }).since(startedAt) };
    const work = async (): Promise<AgentResult> =>
      runAgent(sdk ?? (await loadSdk()), input, summarizeMemory ? { ...turn, summarizer } : turn);
    return runs.run(threadId, work, rest.signal);
  }

  return {
    thread,
    erase: (target) => summarizer.erase(target, { store }),
    generate: (input, how) => run(input, how),
    stream(input, how) {
      const { readable, writable } = new TransformStream<string, string>();
      const writer = writable.getWriter();
      // Writes fail once the reader has left, and the run goes on without it.
      const result = run(input, how, (text) => void writer.write(text).catch(() => {}));
      result.finally(() => void writer.close().catch(() => {})).catch(() => {});
      async function* read(): AsyncGenerator<string> {
        yield* readable;
        await result;
      }
      return { textStream: read(), result };
    },
  };
}

/** Runs that shared a thread by default would show one customer's messages to the next. */
function noThread(setting: string, example: string): SummarizerError {
  const message = `Name the conversation, with an id of its own for each customer: ${example}.`;
  return new SummarizerError("invalid_setting", message, { setting });
}
