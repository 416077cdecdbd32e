import { createInterface } from "node:readline";
import { defaultSettingsMiddleware, wrapLanguageModel } from "ai";
import { type AgentOptions, createAgentWith } from "../../adapters/agent/agent.js";
import { createSummarizer } from "../../adapters/create-summarizer.js";
import { SummarizerError } from "../../core/base/errors.js";
import type { SummarizerEvent } from "../../core/base/events.js";
import { checkCanContinue, sdk } from "../../tools/chat/own-sdk.js";
import { type ResolvedModel, resolveModel } from "../common/models.js";
import { logProgress, reportFailure } from "../common/status.js";
import { withStore } from "../common/store.js";
import { readSettings, summarizerOptions } from "../common/summarizer.js";
import { count, log } from "../common/terminal.js";
import { answerLine, type ChatFlags, type Session } from "./chat-line.js";

/** A small local model may never stop by itself. */
const LOCAL_REPLY_TOKENS = 512;

export async function chat(flags: ChatFlags): Promise<void> {
  const { instructions, thread: threadId, user } = flags;
  const withoutModel = createSummarizer({ ...readSettings(flags), model: "extractive" });
  // A wrong id, budget or store is refused before a model is downloaded.
  await withoutModel.thread(threadId, { user }).prepare({ system: instructions });
  await withStore(flags, async (store) => {
    checkCanContinue(await withoutModel.thread(threadId, { store, user }).history());
    const stored = (await store.load(threadId))?.length ?? 0;
    const { options, ...writer } = await summarizerOptions(flags, { background: true });
    const speaker = flags.agentModel ? await resolveModel(flags.agentModel, { log }) : writer;
    let writing = false;
    const onEvent = (event: SummarizerEvent): void => {
      if (event.type === "start") writing = event.background;
      if (event.type === "summary" || (event.type === "usage" && event.failed)) writing = false;
      if (!writing) logProgress(event, writer.label);
    };
    const summarizer = createSummarizer({ ...options, onEvent });
    const agent = createAgentWith(
      { model: replyModel(speaker), instructions, store, summarizeMemory: true, summarizer },
      { sdk },
    );

    log(`Thread ${JSON.stringify(threadId)}, ${stored ? `resumed at ${count(stored, "message")}` : "new"}.`);
    log(
      `Replies by ${speaker.label}${speaker === writer ? "" : `, summaries by ${writer.label}`}. Type /help for commands.`,
    );
    await converse({ ...flags, agent, store, warned: new Set() });
    if (writing) log("Finishing a summary. Ctrl-C leaves without it, and loses no message.");
    await summarizer.idle();
  });
}

function replyModel({ model, label }: ResolvedModel): AgentOptions["model"] {
  if (model === "extractive") {
    const message = "extractive only picks sentences, and cannot answer. Name a model that can with --agent-model.";
    throw new SummarizerError("invalid_setting", message);
  }
  const middleware = defaultSettingsMiddleware({ settings: { maxOutputTokens: LOCAL_REPLY_TOKENS } });
  return label.startsWith("local:") ? wrapLanguageModel({ model, middleware }) : model;
}

/** On a terminal, a failure is reported and the chat goes on. With piped input it ends the command. */
async function converse(session: Session): Promise<void> {
  const interactive = Boolean(process.stdin.isTTY);
  const lines = createInterface({ input: process.stdin, output: interactive ? process.stderr : undefined });
  let running: AbortController | undefined;
  let open = true;
  const prompt = (): void => void (interactive && open && lines.prompt(true));
  const interrupt = (): void => (running ? running.abort() : lines.close());
  lines.on("SIGINT", interrupt).on("close", () => (open = false));
  if (interactive) process.on("SIGINT", interrupt);

  try {
    prompt();
    for await (const line of lines) {
      if (/^\/(exit|quit)$/.test(line.trim())) break;
      running = new AbortController();
      const { signal } = running;
      try {
        if (line.trim()) await answerLine(line, session, signal);
      } catch (error) {
        if (!interactive) throw error;
        if (signal.aborted) log("Stopped.");
        else reportFailure(error);
      }
      running = undefined;
      prompt();
    }
  } finally {
    lines.close();
    process.off("SIGINT", interrupt);
    if (interactive) log("");
  }
}
