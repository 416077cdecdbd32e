// `langchain` is imported only for its types, so that a LangGraph user need not install it.
import { AIMessage, type BaseMessage, HumanMessage, RemoveMessage, SystemMessage } from "@langchain/core/messages";
import type { RunnableConfig } from "@langchain/core/runnables";
import { AsyncLocalStorageProviderSingleton } from "@langchain/core/singletons";
import { type StructuredToolInterface, type ToolRuntime, tool } from "@langchain/core/tools";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import {
  Annotation,
  Command,
  getCurrentTaskInput,
  type Messages,
  MessagesAnnotation,
  messagesStateReducer,
  REMOVE_ALL_MESSAGES,
} from "@langchain/langgraph";
import type { AgentMiddleware } from "langchain";
import { z } from "zod";
import { SummarizerError } from "../../core/base/errors.js";
import type { Fields } from "../../core/base/fields.js";
import { isText } from "../../core/base/options.js";
import { recallTool as definition } from "../../core/recall/tool.js";
import type { State } from "../../core/state/stored.js";
import type { Summarizer } from "../../core/summarizer.js";
import { type AdapterOptions, checkRecall, createAdapter } from "./adapter.js";

/** What a node's config and a middleware's runtime have in common. */
interface Call {
  configurable?: Fields;
  context?: unknown;
  signal?: AbortSignal;
}

interface NodeOptions extends AdapterOptions<Call> {
  /** The system prompt. The node counts it and puts it first in `llmInputMessages`, so do not add it again. */
  system?: string;
  /** The tools that the model is given. They count toward `contextWindow`. */
  tools?: object[];
}

interface GraphState {
  messages: BaseMessage[];
  _summarizer?: State;
}

interface GraphUpdate {
  messages?: Messages;
  llmInputMessages: Messages;
  _summarizer?: State;
}

/** The `stateSchema` for `createReactAgent`, which refuses one that declares `llmInputMessages`. */
export const SummarizerAgentState = Annotation.Root({
  ...MessagesAnnotation.spec,
  _summarizer: Annotation<State | undefined>(),
});

/** The state of a graph that runs `summarizerNode`. To add keys, spread its `spec` into your own. */
export const SummarizerGraphState = Annotation.Root({
  ...SummarizerAgentState.spec,
  llmInputMessages: Annotation<BaseMessage[], Messages>({
    reducer: (_, update) => messagesStateReducer([], update),
    default: () => [],
  }),
});

/** A LangChain model that is called anywhere inside a run inherits the run's callbacks, and streams to its user. */
function outsideRun<Result>(work: () => Result): Result {
  return AsyncLocalStorageProviderSingleton.getInstance().run(undefined, work);
}

function definitionsOf(tools: object[] | undefined, { settings }: Summarizer): unknown {
  return settings.contextWindow ? tools?.map((one) => convertToOpenAITool(one)) : undefined;
}

function stateUpdate(state: State, previous: State | undefined): Pick<GraphState, "_summarizer"> {
  const isEmpty = state.checkpoints.length === 0 && !("ticket" in state && state.ticket);
  const same = previous ? JSON.stringify(state) === JSON.stringify(previous) : isEmpty;
  return same ? {} : { _summarizer: state };
}

function messagesOf(state: Partial<GraphState> | undefined, name: string): BaseMessage[] {
  if (Array.isArray(state?.messages)) return state.messages;
  const fix = "Run it inside a graph whose state has one, as MessagesAnnotation does.";
  throw new SummarizerError("invalid_input", `${name} found no "messages" list in the state. ${fix}`);
}

/** A node for a LangGraph graph, or the `preModelHook` of `createReactAgent`. The model reads `llmInputMessages`. */
export function summarizerNode(
  summarizer: Summarizer,
  options: NodeOptions = {},
): (state: GraphState, config?: Call) => Promise<GraphUpdate> {
  const prepare = createAdapter(summarizer, options, {
    name: "summarizerNode",
    replacesHistory: true,
    rules: { system: isText, tools: [Array.isArray, "a list of tools"] },
    around: outsideRun,
  });
  const { system } = options;
  const prompt = system ? [new SystemMessage(system)] : [];
  const tools = definitionsOf(options.tools, summarizer);

  return async (graph, config = {}) => {
    const given = messagesOf(graph, "summarizerNode");
    const turn = { state: graph._summarizer, tools, signal: config.signal };
    const { messages, state, ...prepared } = await prepare([...prompt, ...given], config, turn);
    // The system prompt is not stored, but a summary that was joined to it is.
    const history = prepared.history.flatMap((message, index) => {
      if (index > 0 || !system) return [message];
      const summary = message.text.slice(system.length).trimStart();
      return summary ? [new SystemMessage(summary)] : [];
    });
    const replaced = history.length !== given.length || history.some((message, index) => message !== given[index]);
    return {
      llmInputMessages: messages.map(unstreamed),
      ...(replaced && { messages: [{ type: "remove", id: REMOVE_ALL_MESSAGES }, ...history.map(unstreamed)] }),
      ...stateUpdate(state, graph._summarizer),
    } as GraphUpdate;
  };
}

/** `streamMode: "messages"` sends on each new message instance that a node returns, but not a plain object. */
function unstreamed(message: BaseMessage): object {
  return message.id || !["human", "system"].includes(message.type)
    ? message
    : { role: message.type, content: message.content };
}

/** Middleware for `createAgent`. Put it last, where it sees the system prompt and tools as the model will. */
export function summarizerMiddleware(summarizer: Summarizer, options: AdapterOptions<Call> = {}): AgentMiddleware {
  const hook = { name: "summarizerMiddleware", replacesHistory: true, around: outsideRun };
  const prepare = createAdapter(summarizer, options, hook);
  // Other middleware may call the model twice in one step, and a step can write the state only once.
  const written = new WeakSet<BaseMessage[]>();

  return {
    name: "SummarizerMiddleware",
    stateSchema: z.object({ _summarizer: z.custom<State>().optional() }),
    tools: summarizer.settings.recall ? [recallTool(summarizer)] : [],
    async wrapModelCall(request, handler) {
      const { runtime, systemMessage } = request;
      const graph: GraphState = request.state;
      const { maxTokens, maxOutputTokens = maxTokens } = Object(request.model);
      const { messages, system, history, state, remember } = await prepare(request.messages, runtime, {
        state: graph._summarizer,
        system: systemMessage.text,
        tools: definitionsOf(request.tools, summarizer),
        replyTokens: maxOutputTokens > 0 ? maxOutputTokens : undefined,
        signal: runtime.signal,
      });
      const response = await handler({ ...request, messages, systemMessage: extend(systemMessage, system) });
      await remember?.(replyOf(response));

      const edits = editsOf(request.messages, history, graph.messages);
      const saved = stateUpdate(state, graph._summarizer);
      if ((edits.length === 0 && !saved._summarizer) || written.has(graph.messages)) return response;
      written.add(graph.messages);
      // The agent adds a plain reply beside a Command. A structured one comes as an update, which must be passed on.
      const structured: Partial<GraphState> = AIMessage.isInstance(response) ? {} : response;
      return new Command({ update: { ...structured, ...saved, messages: [...edits, ...(structured.messages ?? [])] } });
    },
  } as AgentMiddleware;
}

/** A step that calls a tool is sent back with its results. A structured reply comes as an update. */
function replyOf(response: AIMessage | Partial<GraphState>): BaseMessage[] {
  if (!AIMessage.isInstance(response)) return response.messages ?? [];
  return response.tool_calls?.length ? [] : [response];
}

/** Adds the summary to the system message, leaving its own blocks and their cache marks as they are. */
function extend(message: SystemMessage, whole = message.text): SystemMessage {
  if (whole === message.text) return message;
  const added = { type: "text", text: whole.slice(message.text.length) };
  const content = Array.isArray(message.content) && message.text ? [...message.content, added] : whole;
  return new SystemMessage({ ...message, content });
}

/** Turns the stored messages into `history` by id, which leaves the reply, and other middleware's work, alone. */
function editsOf(given: BaseMessage[], history: BaseMessage[], stored: BaseMessage[]): BaseMessage[] {
  const [unchanged, kept, known] = [new Set(given), new Set(history.map(idOf)), new Set(stored.map(idOf))];
  const dropped = given.map(idOf).filter((id) => !kept.has(id) && known.has(id));
  // A summary that stands alone takes the id, and so the place, of the first message that it replaces.
  const changed = history
    .filter((message) => !unchanged.has(message))
    .map((message) => (message.id ? message : new HumanMessage({ content: message.content, id: dropped.shift() })));
  return [...changed, ...dropped.map((id) => new RemoveMessage({ id }))];
}

function idOf(message: BaseMessage): string {
  return message.id ?? "";
}

/** Searches the messages of the graph that runs it. `summarizerMiddleware` adds it when `recall` is set. */
export function recallTool(summarizer: Summarizer): StructuredToolInterface {
  checkRecall(summarizer);
  const { name, description, parameters } = definition;
  async function search(input: unknown, runtime: ToolRuntime<Partial<GraphState>>): Promise<string> {
    // The ToolNode of LangGraph 1.3 and earlier gives a tool no state.
    const state = runtime.state ?? (runtime.metadata?.langgraph_node && getCurrentTaskInput(runtime as RunnableConfig));
    return (await summarizer.search(messagesOf(state as GraphState, name), Object(input).query)).text;
  }
  return tool(search, { name, description, schema: parameters });
}
