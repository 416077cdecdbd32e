import { SummarizerError } from "../../core/base/errors.js";
import { checkOptions, isFunction, isStore, type Rules } from "../../core/base/options.js";
import type { Prepared, PrepareOptions } from "../../core/engine/list/prepare.js";
import type { Report } from "../../core/state/report.js";
import { recallUnavailable } from "../../core/state/settings.js";
import type { Store } from "../../core/state/store.js";
import type { Summarizer } from "../../core/summarizer.js";

type PerCall<Call> = string | ((call: Call) => string | undefined);

/** `Call` is what the framework tells its hook about one model call. */
export interface AdapterOptions<Call> {
  /** Keeps summaries under the hash of the history that they cover. By default, the summarizer's bounded memory. */
  store?: Store;
  /** Keeps one tenant's summaries apart from another's. An error that it throws fails the call. */
  scope?: PerCall<Call>;
  /** The customer, for `rememberUsers` and `erase`. An error that it throws fails the call. */
  user?: PerCall<Call>;
  /** Hears the report of every model call. An error that it throws is ignored. */
  onReport?: (report: Report, call: Call) => void;
}

/** Files the model's reply for the user's later conversations. It rejects if the store fails. */
export type Remember = (reply: object[]) => Promise<void>;

/** `remember` is there only where the call's user is remembered. */
type Prepare<Call> = <Message extends object>(
  messages: readonly Message[],
  call: Call,
  turn: PrepareOptions,
) => Promise<Prepared<Message> & { remember?: Remember }>;

interface Hook {
  /** The exported function, for errors. */
  name: string;
  replacesHistory?: boolean;
  /** For the options that only this hook takes. */
  rules?: Rules;
  /** Runs the summarizing in another asynchronous context. */
  around?: <Result>(work: () => Result) => Result;
}

const isPerCall: Rules[string] = [
  (value) => typeof value === "string" || typeof value === "function",
  "text, or a function that returns text",
];
const RULES: Rules<keyof AdapterOptions<never>> = {
  store: isStore,
  scope: isPerCall,
  user: isPerCall,
  onReport: isFunction,
};

function checkSummarizer(summarizer: Summarizer, name: string): void {
  if (typeof summarizer?.prepare === "function") return;
  const fix = `${name}(createSummarizer({ model, maxTokens }))`;
  throw new SummarizerError("invalid_setting", `${name} takes a summarizer first: ${fix}.`);
}

export function checkRecall(summarizer: Summarizer): void {
  checkSummarizer(summarizer, "recallTool");
  if (summarizer.settings.outputMessagesKey === "messages") throw recallUnavailable();
}

/** What every framework's hook does with one model call, once its options have been checked. */
export function createAdapter<Call>(summarizer: Summarizer, options: AdapterOptions<Call>, hook: Hook): Prepare<Call> {
  const { name, around = (work) => work() } = hook;
  checkSummarizer(summarizer, name);
  if (summarizer.settings.outputMessagesKey === "messages" && !hook.replacesHistory) {
    throw new SummarizerError(
      "invalid_setting",
      `outputMessagesKey "messages" replaces the stored history, and here ${name} can only change the model's input. ` +
        'Use "llm_input_messages", or call summarizer.prepare yourself and store the history that it returns.',
      { setting: "outputMessagesKey" },
    );
  }
  const { store = summarizer.memory, onReport, ...whose } = checkOptions(options, { ...RULES, ...hook.rules }, name);

  return async (messages, call, turn) => {
    const [scope, user] = [whose.scope, whose.user].map((one) => (typeof one === "function" ? one(call) : one));
    const prepared = await around(() => summarizer.prepare(messages, { ...turn, store, scope, user }));
    (async () => onReport?.(prepared.report, call))().catch(() => {});
    if (!user || !summarizer.settings.rememberUsers) return prepared;
    const { history, state } = prepared;
    const remember: Remember = async (reply) => {
      if (reply.length > 0) await summarizer.remember([...history, ...reply], { state, store, scope, user });
    };
    return { ...prepared, remember };
  };
}
