import type { LanguageModelV3 } from "@ai-sdk/provider";
import type { z } from "zod";
import { createAgentWith } from "../../adapters/agent/agent.js";
import { messageOf, SummarizerError } from "../../core/base/errors.js";
import type { Report } from "../../core/state/report.js";
import type { Store } from "../../core/state/store.js";
import type { Summarizer } from "../../core/summarizer.js";
import { checkCanContinue, sdk } from "../../tools/chat/own-sdk.js";
import { splitReport } from "../../tools/replay/replay.js";
import { Refusal } from "../http/refusal.js";
import { readLines, showTurn } from "./lines.js";
import type { CHAT } from "./settings.js";
import type { PageStream } from "./stream.js";

interface ChatTurn extends z.infer<typeof CHAT> {
  model: LanguageModelV3;
  summarizer: Summarizer;
  store: Store;
  threadId: string;
  arrivedAt: number;
}

/** Runs the agent on one message, and tells the page what is stored, what the model receives and what it writes. */
export async function chat(given: ChatTurn, { send, signal, onEvent }: PageStream): Promise<void> {
  const { model, summarizer, store, threadId, text, key } = given;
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
    send({ type: "stored", generation, ...added });
    from = length;
  }

  function sendTurn(made: object[], whole: Report): void {
    const { record, report } = splitReport(whole, summarizer.settings.finalPrompt);
    const input = made.map((_, slot) => ({ turn, slot }));
    send({ type: "turn", turn: showTurn({ ...report, turn, at: from, input, made, record }, summarizer.settings) });
    turn++;
  }

  async function reply(): Promise<{ finishReason: string; replied: boolean }> {
    const history = await summarizer.thread<{ role?: string }>(threadId, { store }).history();
    checkCanContinue(history);
    // The reply was stored, and only its way to the page failed.
    if (text === undefined && history.at(-1)?.role === "assistant") return { finishReason: "repeated", replied: true };

    const agent = createAgentWith(
      { model, store, summarizeMemory: true, summarizer },
      { sdk, arrivedAt: given.arrivedAt, beforePrepare: sendStored, afterPrepare: sendTurn },
    );
    const { textStream, result } = agent.stream(text ?? [], { threadId, key, signal, onEvent });
    for await (const piece of textStream) send({ type: "text", text: piece });
    const { finishReason, messages } = await result;
    return { finishReason, replied: finishReason === "repeated" || messages.at(-1)?.role === "assistant" };
  }

  await checkStillThere();
  const ended = await reply().catch((error: unknown) => {
    if (signal.aborted || error instanceof SummarizerError || error instanceof Refusal) throw error;
    throw new Refusal(502, "reply_failed", messageOf(error));
  });
  await sendStored();
  send({ type: "ended", ...ended });
}
