import { availableParallelism } from "node:os";
import type { LanguageModelV3CallOptions, LanguageModelV3GenerateResult } from "@ai-sdk/provider";
import type { ChatHistoryItem, ChatWrapper, Llama, LlamaContextSequence, Token } from "node-llama-cpp";
import { messageOf, SummarizerError } from "../../core/base/errors.js";
import { toTurns } from "./turns.js";

export type Ending = Pick<LanguageModelV3GenerateResult, "finishReason" | "usage">;

/** A loaded model. It serves one request at a time. */
export interface LocalEngine {
  contextWindow: number;
  parameters: number;
  generate(options: LanguageModelV3CallOptions, onText: (text: string) => void): Promise<Ending>;
}

/** Longer prompts take minutes on a CPU, and small models lose track in them. */
const maxContextWindow = 8192;
/** Prompt tokens evaluated between two looks at the abort signal. */
const batchSize = 256;
const repeatPenalty = { penalty: 1.1, maxPunishTokens: 64 };

let shared: Promise<{ library: typeof import("node-llama-cpp"); llama: Llama }> | undefined;

async function start() {
  const library = await import("node-llama-cpp").catch((cause) => {
    const problem = cause?.code === "ERR_MODULE_NOT_FOUND" ? "is not installed" : `did not load (${messageOf(cause)})`;
    const message = `Local models need the package node-llama-cpp, which ${problem}. Run: npm install node-llama-cpp@3`;
    throw new SummarizerError("model_unavailable", message, { cause });
  });
  // The runtime tries its binary in a forked process, which dies if it inherits --input-type from `node -e`.
  const { execArgv } = process;
  process.execArgv = execArgv.filter(
    (flag, index) => !flag.startsWith("--input-type") && execArgv[index - 1] !== "--input-type",
  );
  const llama = await library
    .getLlama({ build: "never", skipDownload: true, progressLogs: false, logLevel: library.LlamaLogLevel.error })
    .catch((cause) => {
      const message = `node-llama-cpp has no prebuilt binary that runs here (${messageOf(cause)}). Reinstall it with its optional dependencies, or use a model server such as Ollama.`;
      throw new SummarizerError("model_unavailable", message, { cause });
    })
    .finally(() => {
      process.execArgv = execArgv;
    });
  // Its default is at least four threads, which spin against each other on fewer cores.
  llama.maxThreads = Math.max(1, Math.min(llama.cpuMathCores, availableParallelism()));
  return { library, llama };
}

export function loadRuntime() {
  shared ??= start().catch((error) => {
    shared = undefined;
    throw error;
  });
  return shared;
}

export async function loadEngine(file: string, signal?: AbortSignal): Promise<LocalEngine> {
  const { library, llama } = await loadRuntime();
  try {
    const model = await llama.loadModel({ modelPath: file, loadSignal: signal });
    const contextWindow = Math.min(model.trainContextSize, maxContextWindow);
    const context = await model.createContext({ contextSize: contextWindow, batchSize, createSignal: signal });
    const sequence = context.getSequence();
    const known = library.resolveChatWrapper(model);
    // The runtime's generic ChatML opens with a start token that SmolLM2's own template does not have.
    const own = known.wrapperName === "ChatML" && model.fileInfo.metadata.tokenizer.chat_template;
    const template = own ? new library.JinjaTemplateChatWrapper({ template: own, tokenizer: model.tokenizer }) : known;
    const parameters = model.fileInsights.totalParameters;
    return { contextWindow, parameters, generate: (...call) => generate(sequence, template, contextWindow, ...call) };
  } catch (cause) {
    signal?.throwIfAborted();
    const message = `Could not load ${file}: ${messageOf(cause)}. Replace the file if it is damaged, or choose another model.`;
    throw new SummarizerError("model_unavailable", message, { cause });
  }
}

async function generate(
  sequence: LlamaContextSequence,
  template: ChatWrapper,
  contextWindow: number,
  options: LanguageModelV3CallOptions,
  onText: (text: string) => void,
): Promise<Ending> {
  const { maxOutputTokens = Infinity, temperature = 0, topK, topP, seed, abortSignal: signal } = options;
  const { model } = sequence;
  const chatHistory = toTurns(options.prompt).map(
    ({ role, text }): ChatHistoryItem =>
      role === "assistant" ? { type: "model", response: [text] } : { type: role, text },
  );
  if (chatHistory.at(-1)?.type !== "model") chatHistory.push({ type: "model", response: [] });
  // The template's markers and the turns' text are tokenized apart, so text cannot forge a marker.
  const prompt = template.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer);

  // One position stays free: on filling it, the runtime would silently drop the start of the prompt.
  const room = contextWindow - prompt.length - 1;
  if (room < 1) {
    const message = `The prompt takes ${prompt.length} tokens, which leaves no room in the model's context length of ${contextWindow}. Send less, or use a larger model.`;
    throw new SummarizerError("model_failed", message);
  }

  const head = prompt.slice(0, -1);
  await sequence.adaptStateToTokens(head, false);
  const cached = sequence.nextTokenIndex;
  for (let index = cached; index < head.length; index += batchSize) {
    signal?.throwIfAborted();
    await sequence.evaluateWithoutGeneratingNewTokens(head.slice(index, index + batchSize));
  }

  const output: Token[] = [];
  // Only words of the answer are penalized: quoting the prompt, or repeating a digit, must cost nothing.
  const words: Token[] = [];
  const punishTokens = () => words.slice(-repeatPenalty.maxPunishTokens);
  const sampling = { temperature, topK, topP, seed, repeatPenalty: { ...repeatPenalty, punishTokens } };
  const most = Math.min(maxOutputTokens, room);
  let emitted = 0;
  for await (const token of sequence.evaluate(prompt.slice(-1), sampling)) {
    signal?.throwIfAborted();
    output.push(token);
    const text = model.detokenize(output.slice(emitted), false, output.slice(0, emitted));
    if (/\p{L}/u.test(text)) words.push(token);
    // A character can span several tokens: wait for its last byte.
    if (!text.endsWith("\uFFFD")) {
      emitted = output.length;
      if (text) onText(text);
    }
    if (output.length >= most) break;
  }
  const reason = output.length >= most ? "length" : "stop";
  const inputTokens = { total: prompt.length, noCache: prompt.length - cached, cacheRead: cached, cacheWrite: 0 };
  const outputTokens = { total: output.length, text: output.length, reasoning: undefined };
  return { finishReason: { unified: reason, raw: reason }, usage: { inputTokens, outputTokens } };
}
