import { SummarizerError } from "../../core/base/errors.js";
import type { Correction } from "../../core/engine/correct.js";
import type { Conversation } from "../../tools/files/common/conversation.js";
import { readConversations } from "../../tools/files/read-conversations.js";
import { withoutAddedTime } from "../../tools/files/times.js";
import { CORRECTION_FLAGS, correctionOf, type FileFlags, type JsonFlags, type SettingFlags } from "../common/flags.js";
import { readInput } from "../common/input.js";
import { openStateFile } from "../common/state-file.js";
import { describeReport, failOnStandIn, logWarnings } from "../common/status.js";
import { lazySummarizer } from "../common/summarizer.js";
import { count, log, print, printJson } from "../common/terminal.js";
import { showMessages } from "../common/transcript.js";

interface Flags extends SettingFlags, FileFlags, JsonFlags, Correction {
  state?: string;
  conversation?: string;
  force?: boolean;
  focus?: string;
}

export async function compact(file: string | undefined, flags: Flags): Promise<void> {
  const summarizer = lazySummarizer(flags);
  const correction = correctionOf(flags);
  if (correction && flags.state === undefined) {
    throw new SummarizerError(
      "invalid_setting",
      `${CORRECTION_FLAGS} changes a saved state. Name its file with --state.`,
    );
  }
  const conversations = pickConversations(await readInput(file, flags, readConversations), flags);
  const stateFile = flags.state === undefined ? undefined : await openStateFile(flags.state);
  const state = stateFile && correction ? summarizer.correct(stateFile.state, correction) : stateFile?.state;
  const forced = flags.focus ? { focus: flags.focus } : flags.force;

  for (const [index, { id, messages, system, tools }] of conversations.entries()) {
    const result = await summarizer.prepare(messages, { system, tools, compact: forced, state });
    await stateFile?.save(result.state);
    const name = conversations.length > 1 ? `Conversation ${id ?? index + 1}: ` : "";
    // A provider may refuse a field that it does not know.
    if (flags.json) printJson({ id, ...result, messages: result.messages.map(withoutAddedTime) });
    else print(name ? `=== ${name.slice(0, -2)} ===\n\n${showMessages(result)}\n` : showMessages(result));
    log(name + describeReport(result.report));
    logWarnings(result.report);
    failOnStandIn(result.report);
  }
}

function pickConversations(all: Conversation[], { conversation: wanted, state }: Flags): Conversation[] {
  if (wanted === undefined && (state === undefined || all.length === 1)) return all;
  const found = all.find(({ id }) => id !== undefined && id === wanted) ?? all[Number(wanted) - 1];
  if (found) return [found];
  const fault = wanted === undefined ? "--state is for one conversation" : `None is ${JSON.stringify(wanted)}`;
  throw new SummarizerError(
    "invalid_setting",
    `The input holds ${count(all.length, "conversation")}. ${fault}. Give --conversation an id, or a number from 1.`,
  );
}
