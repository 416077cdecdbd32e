import type { LanguageModelV3 } from "@ai-sdk/provider";
import type { ModelMessage, StepResult, ToolSet } from "ai";
import { abortable } from "../../core/base/async.js";
import { SummarizerError } from "../../core/base/errors.js";
import type { SummarizerEvent } from "../../core/base/events.js";
import type { Thread } from "../../core/engine/thread/thread.js";
import type { Whose } from "../../core/engine/users/ticket.js";
import type { Report } from "../../core/state/report.js";
import { type Store, threadDeleted } from "../../core/state/store.js";
import type { Summarizer } from "../../core/summarizer.js";
import { closeWaitingCalls, joinUserTurns, storedReply, toMessages, withoutEmptyReply } from "./messages.js";
import { describeTools, explainVersion, type Sdk, toError, withRecall } from "./sdk.js";

export interface RunOptions extends Whose {
  /** Names the conversation. Runs with the same id see each other's messages, so give each customer their own. */
  threadId: string;
  /** A retry with the same key stores its input once. If that has been answered, it gets the stored reply. */
  key?: string;
  /** Stops the run, which rejects with the signal's reason. Finished steps stay stored. */
  signal?: AbortSignal;
  /** Hears the summarizer's events for this run. An error that it throws is ignored. */
  onEvent?: (event: SummarizerEvent) => void;
}

export interface AgentResult {
  /** The text of the last step. */
  text: string;
  /**
   * The model's, for the last step. `"tool-calls"` means that `maxSteps` was reached, or that a call awaits you.
   * `"repeated"` means that this `key` had been answered, and no model was called.
   */
  finishReason: string;
  /** What the run added to the thread after the input. */
  messages: ModelMessage[];
  /** The summarizer's report for each step. None while `summarizeMemory` is off. */
  reports: Report[];
  /** Of the agent's model, over all steps. The summary model's is in `reports`. */
  usage: { inputTokens: number | undefined; outputTokens: number | undefined };
}

/** The user's text, or AI SDK messages. An empty list takes up a run that failed. */
export type AgentInput = string | ModelMessage[];

/** Called around each step of an agent. An error that a hook throws ends the run. Not public. */
export interface StepHooks {
  /** The input and the steps so far are stored, and the next step's messages are about to be prepared. */
  beforePrepare?(): Promise<void>;
  /** `messages` is exactly what the model receives. */
  afterPrepare?(messages: ModelMessage[], report: Report): void;
}

interface RunSetup extends Omit<RunOptions, "threadId" | "user" | "scope"> {
  model: LanguageModelV3;
  /** Any other model takes no tools, and gives its answer in one piece. */
  isSdkModel: boolean;
  instructions: string | undefined;
  tools: object;
  maxSteps: number;
  hooks: StepHooks;
  store: Store;
  thread: Thread<ModelMessage>;
  startedAt: number;
  /** Absent while `summarizeMemory` is off. */
  summarizer?: Summarizer;
  /** Given for a streamed run. */
  onText: ((text: string) => void) | undefined;
}

/** Runs one input through the AI SDK's tool loop. Each step is stored, and the next is prepared from the thread. */
export async function runAgent(sdk: Sdk, input: AgentInput, run: RunSetup): Promise<AgentResult> {
  const { thread, summarizer, instructions, onText, onEvent } = run;
  const stop = new AbortController();
  const signal = run.signal ? AbortSignal.any([run.signal, stop.signal]) : stop.signal;
  const own = run.tools as ToolSet;
  const tools = summarizer?.settings.recall && run.isSdkModel ? withRecall(sdk, own, thread) : own;
  const hasTools = Object.keys(tools).length > 0;
  const definitions = hasTools && summarizer?.settings.contextWindow ? await describeTools(sdk, tools) : undefined;
  const reports: Report[] = [];
  let added: ModelMessage[] = [];
  let saving: Promise<void> = Promise.resolve();
  let hasThread = false;

  /** The store refuses a run whose thread was deleted. A thread that has expired is only missing. */
  async function checkThread(): Promise<void> {
    if (await run.store.load(thread.id, run.startedAt)) hasThread = true;
    else if (hasThread) throw threadDeleted();
  }

  async function prepare(): Promise<{ system?: string; messages: ModelMessage[] }> {
    if (!summarizer) {
      const history = await thread.history();
      await checkThread();
      return { system: instructions, messages: joinUserTurns(history) };
    }
    await run.hooks.beforePrepare?.();
    const prepared = await thread.prepare({ system: instructions, tools: definitions, signal, onEvent });
    await checkThread();
    reports.push(prepared.report);
    const messages = joinUserTurns(prepared.messages);
    run.hooks.afterPrepare?.(messages, prepared.report);
    return { system: prepared.system, messages };
  }

  /** Takes all that the loop has produced. A run that has ended stores nothing: the next may have begun. */
  function save(produced: ModelMessage[]): Promise<void> {
    const fresh = withoutEmptyReply(produced).slice(added.length);
    if (signal.aborted || fresh.length === 0) return saving;
    added = [...added, ...fresh];
    saving = saving.then(checkThread).then(() => thread.append(...fresh));
    return saving;
  }

  const messages = await closeWaitingCalls(run.store, thread.id, toMessages(sdk, input));
  signal.throwIfAborted();
  const stored = messages.length > 0 ? await thread.appendAll(messages, { key: run.key }) : undefined;
  hasThread = stored !== undefined;
  const earlier = stored?.repeated ? await storedReply(run.store, thread.id, stored.length) : undefined;
  if (earlier) {
    await checkThread();
    if (earlier.text) onText?.(earlier.text);
    return { ...earlier, finishReason: "repeated", reports: [], usage: { inputTokens: 0, outputTokens: 0 } };
  }
  const first = await prepare();
  if (messages.length === 0 && (first.messages.at(-1)?.role ?? "assistant") === "assistant") {
    throw new SummarizerError("invalid_message", "The input is empty, and nothing in the thread awaits a reply.");
  }

  /** Version 7 gives `prepareStep` what the loop has produced, and a step only its own. In 6 a step has it all. */
  let beforeStep: ModelMessage[] = [];
  const call = {
    ...first,
    model: run.model,
    tools: hasTools ? tools : undefined,
    stopWhen: ({ steps }: { steps: unknown[] }) => steps.length >= run.maxSteps,
    abortSignal: signal,
    allowSystemInMessages: true,
    // Before the first step, the loop has produced something only if it ran a call that was approved.
    async prepareStep(step: { stepNumber: number; messages: ModelMessage[]; responseMessages?: ModelMessage[] }) {
      beforeStep = step.responseMessages ?? [];
      await save(step.responseMessages ?? step.messages.slice(first.messages.length));
      if (step.stepNumber === 0 && added.length === 0) return first;
      if (step.stepNumber === 0) reports.pop();
      return prepare();
    },
    // The loop ignores an error here, so `saving` is awaited again before the next step and at the end.
    onStepFinish({ response, usage }: StepResult<ToolSet>): Promise<void> {
      const report = reports.at(-1);
      if (report && !hasTools) summarizer?.calibrate(report, usage.inputTokens);
      return save([...beforeStep, ...response.messages]);
    },
  };

  async function stream(write: (text: string) => void): Promise<Ended> {
    if (!run.isSdkModel) {
      const whole = await sdk.generateText(call);
      if (whole.text) write(whole.text);
      return whole;
    }
    const result = sdk.streamText({ ...call, onError: ({ error }) => stop.abort(toError(error)) });
    for await (const text of result.textStream) write(text);
    return { text: await result.text, finishReason: await result.finishReason, totalUsage: await result.totalUsage };
  }

  try {
    const { text, finishReason, totalUsage } = await abortable<Ended>(
      onText ? stream(onText) : sdk.generateText(call),
      signal,
    );
    const { inputTokens, outputTokens } = totalUsage;
    return { text, finishReason, messages: added, reports, usage: { inputTokens, outputTokens } };
  } catch (error) {
    stop.abort(error);
    throw explainVersion(error);
  } finally {
    await saving;
  }
}

type Ended = Pick<AgentResult, "text" | "finishReason"> & { totalUsage: AgentResult["usage"] };
