import type { LanguageModelV3Prompt } from "@ai-sdk/provider";
import type { ModelMessage } from "ai";
import type { Message } from "../data.js";
import type { Mastra } from "./mastra-install.js";
import { fromPrompt, type Reply, scriptedModel } from "./mastra-messages.js";

interface Setup {
  system: Message | undefined;
  tools: string[];
  observationalMemory: object;
}

/** A call to the agent's model, which waits for the recording to say what was replied. */
interface Waiting {
  prompt: LanguageModelV3Prompt;
  answer(reply: Reply): void;
}

/** Tells messages apart as they come back from Mastra. The ids of calls are the thread's own. */
const keyOf = ({ role, content }: Message, ids: (string | undefined)[]): string =>
  `${role} ${ids} ${content?.trim() ?? ""}`;

/** A real Mastra agent with Observational Memory, whose model and tools answer as the recording did. */
export class MastraThread {
  readonly #memory: InstanceType<Mastra["Memory"]>;
  readonly #agent: InstanceType<Mastra["Agent"]>;
  readonly #results = new Map<string, string>();
  /** Oldest first: a chat may have several messages with the same words. */
  readonly #originals = new Map<string, Message[]>();
  /** Mastra keeps locks and buffers by this id, across its instances. */
  readonly #id = crypto.randomUUID();
  #seen = 0;
  #waiting: Waiting | undefined;
  #onCall: (waiting: Waiting) => void = () => {};
  #run: Promise<unknown> = Promise.resolve();
  #stops = false;

  constructor(mastra: Mastra, { system, tools: names, observationalMemory }: Setup) {
    this.#memory = new mastra.Memory({ storage: new mastra.InMemoryStore(), options: { observationalMemory } });
    const model = scriptedModel((prompt) => new Promise((answer) => this.#onCall({ prompt, answer })));
    const execute = async (_: unknown, { agent }: { agent: { toolCallId: string } }) =>
      this.#results.get(agent.toolCallId) ?? "";
    const tools = Object.fromEntries(names.map((id) => [id, mastra.createTool({ id, description: id, execute })]));
    const instructions = system?.content ?? "";
    this.#agent = new mastra.Agent({ id: "agent", name: "agent", instructions, model, memory: this.#memory, tools });
    if (system) this.#note(system, []);
  }

  /** What the model receives after this history. An aside is not stored. */
  async inputFor(history: Message[], aside: boolean): Promise<Message[]> {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    const call = new Promise<Waiting>((resolve) => {
      this.#onCall = resolve;
    });
    if (waiting) await this.#reply(waiting, history);
    if (!waiting || this.#stops) this.#startTurn(history.slice(this.#seen), aside);
    const ended = this.#run.then(() => Promise.reject(new Error("Mastra ended its turn without calling the model.")));
    const next = await Promise.race([call, ended]);
    if (aside) {
      next.answer([{ type: "text", text: "-" }]);
      await this.#run;
    } else [this.#waiting, this.#seen] = [next, history.length];
    return this.#asRecorded(next.prompt.flatMap(fromPrompt));
  }

  /** Gives the recorded reply and its results. The turn goes on only if nothing follows those. */
  async #reply({ answer }: Waiting, history: Message[]): Promise<void> {
    const reply = history[this.#seen] as Message;
    const calls = reply.tool_calls ?? [];
    const results = history.slice(this.#seen + 1, this.#seen + 1 + calls.length).filter(({ role }) => role === "tool");
    // Some recordings use an id twice.
    const ids = calls.map((_, at) => `call-${this.#seen}-${at}`);
    this.#note(reply, ids);
    for (const result of results) {
      const id = ids[calls.findIndex((call) => call.id === result.tool_call_id)] ?? "";
      this.#results.set(id, result.content ?? "");
      this.#note(result, [id]);
    }
    this.#seen += 1 + results.length;
    this.#stops = calls.length === 0 || this.#seen < history.length;
    answer([
      ...(reply.content ? [{ type: "text" as const, text: reply.content }] : []),
      ...calls.map(({ function: { name, arguments: input } }, at) => ({
        type: "tool-call" as const,
        toolCallId: ids[at] as string,
        toolName: name,
        input,
      })),
    ]);
    if (!this.#stops) return;
    await this.#run;
    await this.#memory.settled();
  }

  #startTurn(fresh: Message[], readOnly: boolean): void {
    for (const message of fresh) this.#note(message, []);
    const messages = fresh.map(({ role, content }) => ({ role, content: content ?? "" }) as ModelMessage);
    const memory = { thread: this.#id, resource: this.#id, options: { readOnly } };
    this.#run = this.#agent.generate(messages, { memory, stopWhen: () => this.#stops });
  }

  #note(message: Message, ids: string[]): void {
    const key = keyOf(message, ids);
    const others = (this.#originals.get(key) ?? []).filter((one) => one !== message);
    this.#originals.set(key, [...others, message]);
  }

  /** Mastra keeps the newest messages, so those with the same words are matched from the end. */
  #asRecorded(input: Message[]): Message[] {
    const matched = new Map<string, number>();
    const newestFirst = input.toReversed().map((message) => {
      const ids = message.tool_calls?.map(({ id }) => id) ?? (message.tool_call_id ? [message.tool_call_id] : []);
      const key = keyOf(message, ids);
      const fromEnd = (matched.get(key) ?? 0) + 1;
      matched.set(key, fromEnd);
      return this.#originals.get(key)?.at(-fromEnd) ?? message;
    });
    return newestFirst.reverse();
  }
}
