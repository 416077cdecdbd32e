import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModelV3 } from "@ai-sdk/provider";
import { z } from "zod";
import { createAgentWith } from "../../adapters/agent/agent.js";
import { withOutputLimitRetry } from "../../adapters/models/output-limit.js";
import { messageOf, SummarizerError } from "../../core/base/errors.js";
import type { Report } from "../../core/state/report.js";
import { checkCanContinue, sdk } from "../../tools/chat/own-sdk.js";
import { splitReport } from "../../tools/replay/replay.js";
import type { RunOptions } from "../common/busy.js";
import { type Exchange, readJson } from "../common/exchange.js";
import { ownModel } from "../common/services.js";
import { storedId } from "../common/thread-ids.js";
import { Refusal } from "../http/refusal.js";
import { readLines, showTurn } from "./lines.js";
import { RUN, summarizerFor } from "./settings.js";
import { send, streamRun } from "./stream.js";

const CHAT = RUN.extend({
  thread: z.string(),
  /** That of the thread which the page has seen. Absent in a new chat. */
  generation: z.string().optional(),
  /** Without it, the agent answers the message that is stored. */
  text: z.string().optional(),
  /** A text that is sent again with the same key is stored once. */
  key: z.string().min(1).max(256).optional(),
  /** The number of the next turn on the page. */
  turn: z.int().min(1),
  /** The first position that the page has not seen. */
  from: z.int().min(0),
});

/** The upstream's model of this name, called with the caller's key, or else the configured one. */
function replyModel(exchange: Exchange, name: string | undefined): LanguageModelV3 {
  const { upstream, caller } = exchange;
  if (!upstream || !name) return ownModel(exchange);
  return createOpenAICompatible({
    name: "upstream",
    baseURL: upstream.base,
    apiKey: caller.key,
    queryParams: Object.fromEntries(upstream.url.searchParams),
    fetch: withOutputLimitRetry((url, request) => fetch(url, { ...request, redirect: "error" })),
  })(name);
}

/** Runs the agent on one message, and tells the page what is stored, what the model receives and what it writes. */
export async function runChat(exchange: Exchange): Promise<void> {
  const { store, caller } = exchange;
  const given = await readJson(CHAT, exchange);
  const threadId = storedId(caller, given.thread);
  const model = replyModel(exchange, given.upstreamModel);
  const summarizer = summarizerFor(exchange, given);
  const { text, key } = given;
  let { turn, from, generation } = given;

  /** An append would create a deleted thread again, with only the end of its conversation. */
  async function checkStillThere(): Promise<number> {
    const stored = await store.load(threadId);
    generation ??= stored?.generation;
    if (stored?.generation === generation) return stored?.length ?? 0;
    throw new Refusal(409, "thread_deleted", "This thread was deleted, so nothing was stored. Start a new chat.");
  }

  async function sendStored(): Promise<void> {
    const length = await checkStillThere();
    const added = await readLines(store, threadId, [from, length], summarizer.settings);
    send(exchange, { type: "stored", generation, ...added });
    from = length;
  }

  function sendTurn(made: object[], whole: Report): void {
    const { record, report } = splitReport(whole, summarizer.settings.finalPrompt);
    const input = made.map((_, slot) => ({ turn, slot }));
    send(exchange, {
      type: "turn",
      turn: showTurn({ ...report, turn, at: from, input, made, record }, summarizer.settings),
    });
    turn++;
  }

  async function reply({ signal, onEvent }: RunOptions): Promise<{ finishReason: string; replied: boolean }> {
    const history = await summarizer.thread<{ role?: string }>(threadId, { store }).history();
    checkCanContinue(history);
    // The reply was stored, and only its way to the page failed.
    if (text === undefined && history.at(-1)?.role === "assistant") return { finishReason: "repeated", replied: true };

    const agent = createAgentWith(
      { model, store, summarizeMemory: true, summarizer },
      { sdk, arrivedAt: caller.arrivedAt, beforePrepare: sendStored, afterPrepare: sendTurn },
    );
    const { textStream, result } = agent.stream(text ?? [], { threadId, key, signal, onEvent });
    for await (const piece of textStream) send(exchange, { type: "text", text: piece });
    const { finishReason, messages } = await result;
    return { finishReason, replied: finishReason === "repeated" || messages.at(-1)?.role === "assistant" };
  }

  await streamRun(exchange, async (options) => {
    await checkStillThere();
    const ended = await reply(options).catch((error: unknown) => {
      if (options.signal.aborted || error instanceof SummarizerError || error instanceof Refusal) throw error;
      throw new Refusal(502, "reply_failed", messageOf(error));
    });
    await sendStored();
    send(exchange, { type: "ended", ...ended });
  });
}
