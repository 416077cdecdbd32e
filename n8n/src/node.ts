import { AsyncLocalStorage } from "node:async_hooks";
import type { ISupplyDataFunctions } from "n8n-workflow";
import { createSummarizer } from "../../src/adapters/create-summarizer.js";
import { Lru } from "../../src/core/base/lru.js";
import { isTimeZone } from "../../src/core/base/time.js";
import type { LangChainModel } from "../../src/core/state/model.js";
import type { Summarizer as Core } from "../../src/core/summarizer.js";
import { description, PROMPTS } from "./description.js";
import { nodeError, warn } from "./log.js";
import { createMemory, type Memory } from "./memory.js";
import { builtInStore, credentialStore } from "./stores.js";
import { threadFor } from "./thread.js";

// A summarizer outlives executions, so that it remembers a dead model and does not wait for it at every step. Models
// do not: each holds the credentials and the log of one execution. So a call brings its own.
const summarizers = new Lru<Core>(100);
const connectedModel = new AsyncLocalStorage<LangChainModel>();
const model: LangChainModel = {
  invoke: async (input, options) => connectedModel.getStore()?.invoke(input, options).catch(withProviderText),
};

/** n8n moves a provider's words to `description`. The core needs them to know an overflow, and send smaller chunks. */
function withProviderText(cause: unknown): never {
  const { message, description: words } = Object(cause);
  throw words ? new Error(`${message}: ${words}`, { cause }) : cause;
}

/** n8n takes any text for GENERIC_TIMEZONE, and a chat should not stop over it. */
function timeZoneOf(context: ISupplyDataFunctions): string {
  const name = context.getTimezone();
  if (isTimeZone(name)) return name;
  const message = `The time zone ${JSON.stringify(name)} is unknown, so days are in UTC. Set Timezone in the workflow's settings.`;
  warn(context, { code: "unknown_time_zone", message });
  return "UTC";
}

function summarizerFor(context: ISupplyDataFunctions, itemIndex: number): Core {
  // The form always holds its prompts. One that was left as it came must not win over a preset's.
  const prompts = PROMPTS.flatMap(({ name, default: unchanged }) => {
    const text = context.getNodeParameter(name, itemIndex);
    return text === unchanged ? [] : [[name, text]];
  });
  const { keepTools, eraseUser: _, ...options } = Object(context.getNodeParameter("options", itemIndex, {}));
  const settings = {
    ...Object.fromEntries(prompts),
    ...options,
    // An expression may give a list.
    keepTools: typeof keepTools === "string" ? (keepTools.match(/[^,\s]+/g) ?? []) : keepTools,
    timeZone: timeZoneOf(context),
  };
  const key = JSON.stringify([context.getWorkflow().id, context.getNode().name, settings]);
  const summarizer = summarizers.get(key) ?? createSummarizer({ ...settings, model });
  summarizers.set(key, summarizer);
  return summarizer;
}

export class Summarizer {
  readonly description = description;

  async supplyData(this: ISupplyDataFunctions, itemIndex: number): Promise<{ response: Memory }> {
    const connected = (await this.getInputConnectionData("ai_languageModel", itemIndex)) as LangChainModel;
    try {
      const postgres = this.getNodeParameter("storage", itemIndex) === "postgres";
      const store = postgres ? credentialStore(await this.getCredentials("postgres")) : builtInStore();
      const thread = threadFor(this, itemIndex, { summarizer: summarizerFor(this, itemIndex), store });
      const prepare: typeof thread.prepare = (options) => connectedModel.run(connected, () => thread.prepare(options));
      return { response: createMemory(this, { ...thread, prepare }, store) };
    } catch (error) {
      throw nodeError(this, error);
    }
  }
}
