import type { Agent } from "../../adapters/agent/agent.js";
import { messageOf, SummarizerError } from "../../core/base/errors.js";
import { storedSummary } from "../../core/engine/stored-summary.js";
import { maskSecrets } from "../../core/secrets/mask.js";
import type { Report } from "../../core/state/report.js";
import type { Store } from "../../core/state/store.js";
import { CHAT_HELP, type JsonFlags, type SettingFlags, type StoreFlags } from "../common/flags.js";
import { describeReport, failOnStandIn, logWarnings } from "../common/status.js";
import { log, plain, print, printJson } from "../common/terminal.js";
import { showMessages, showSummary } from "../common/transcript.js";

export interface ChatFlags extends SettingFlags, StoreFlags, JsonFlags {
  thread: string;
  user?: string;
  instructions?: string;
  agentModel?: string;
}

export interface Session extends Omit<ChatFlags, "store"> {
  agent: Agent;
  store: Store;
  /** The warnings already shown. Each report repeats them, and the chat prints each only once. */
  warned: Set<string>;
}

/** Runs a command, or sends a message. A path such as "/etc/hosts is missing" is a message. */
export async function answerLine(line: string, session: Session, signal: AbortSignal): Promise<void> {
  const { agent, store, thread: threadId, instructions: system, json } = session;
  const [, command, focus] = /^\/([a-z]+)(?:\s+(.*))?$/.exec(line.trim()) ?? [];
  if (!command) return reply(line, session, signal);
  if (command === "help") return log(CHAT_HELP);
  if (command === "context") {
    const prepared = await agent.thread(threadId).prepare({ system, signal });
    return json ? printJson(prepared) : print(`${showMessages(prepared)}\n\n${describeReport(prepared.report)}`);
  }
  if (command === "compact") {
    announce((await agent.thread(threadId).prepare({ system, signal, compact: { focus } })).report, session);
  } else if (command !== "summary") {
    throw new SummarizerError("invalid_setting", `There is no command /${command}. These exist:\n${CHAT_HELP}`);
  }
  const summary = storedSummary(await store.load(threadId));
  return json ? printJson(summary) : print(showSummary(summary));
}

async function reply(line: string, session: Session, signal: AbortSignal): Promise<void> {
  const { textStream, result } = session.agent.stream(line, { threadId: session.thread, user: session.user, signal });
  try {
    for await (const text of textStream) if (!session.json) process.stdout.write(plain(text));
  } catch (cause) {
    if (cause instanceof SummarizerError) throw cause;
    const reason = maskSecrets(messageOf(Object(cause).message ?? cause));
    throw new SummarizerError("model_failed", `The model did not answer: ${reason}\nYour message is stored.`, {
      cause,
    });
  } finally {
    if (!session.json) print();
  }
  if (session.json) printJson(await result);
  for (const report of (await result).reports) announce(report, session);
}

function announce(report: Report, { warned }: Session): void {
  if (report.summarized) log(`New summary (see /summary). Now ${describeReport(report)}`);
  logWarnings({ ...report, warnings: report.warnings.filter(({ message }) => !warned.has(message)) });
  for (const { message } of report.warnings) warned.add(message);
  if (report.summarized && !process.stdin.isTTY) failOnStandIn(report);
}
