import { createSummarizer } from "../../adapters/create-summarizer.js";
import { SummarizerError } from "../../core/base/errors.js";
import type { Correction } from "../../core/engine/correct.js";
import { storedSummary } from "../../core/engine/stored-summary.js";
import type { Store, StoredThread } from "../../core/state/store.js";
import { CORRECTION_FLAGS, correctionOf } from "../common/correction.js";
import type { JsonFlags, SettingFlags, StoreFlags } from "../common/flags.js";
import { logWarnings } from "../common/status.js";
import { withStore } from "../common/store.js";
import { lazySummarizer, readSettings } from "../common/summarizer.js";
import { count, log, print, printJson } from "../common/terminal.js";
import { showMessages } from "../common/transcript.js";

type Flags = StoreFlags & JsonFlags;

export function listThreads(flags: Flags & { prefix?: string }): Promise<void> {
  return withStore(flags, async (store) => {
    const threads = (await listAll(store, flags.prefix)).map(({ id, length, updatedAt }) => ({
      id,
      messages: length,
      updatedAt: new Date(updatedAt).toISOString(),
    }));
    if (flags.json) return printJson(threads);
    if (threads.length === 0) log("No threads.");
    for (const { id, messages, updatedAt } of threads) {
      print(`${updatedAt}  ${count(messages, "message").padStart(16)}  ${id.replaceAll("\n", " ")}`);
    }
  });
}

export function showThread(id: string, flags: Flags): Promise<void> {
  return withStore(flags, async (store) => {
    const record = await find(store, id);
    const messages = await historyOf(store, id);
    if (flags.json) printJson({ id, messages, ...storedSummary(record) });
    else print(`${showMessages({ messages })}\n\n${showSummary(record)}`);
  });
}

export function briefThread(id: string, flags: Flags & SettingFlags & { focus?: string }): Promise<void> {
  const summarizer = lazySummarizer(flags);
  return withStore(flags, async (store) => {
    await find(store, id);
    const brief = await summarizer.thread(id, { store }).brief({ focus: flags.focus });
    if (flags.json) printJson({ id, ...brief });
    else print(brief.text);
    logWarnings(brief);
    if (brief.warnings.some(({ code }) => code === "model_failed" || code === "stand_in")) process.exitCode = 1;
  });
}

export async function correctThread(id: string, flags: Flags & SettingFlags & Correction): Promise<void> {
  const correction = correctionOf(flags);
  if (!correction) throw new SummarizerError("invalid_setting", `Say what to change, with ${CORRECTION_FLAGS}.`);
  const summarizer = createSummarizer({ ...readSettings(flags), model: "extractive" });
  await withStore(flags, async (store) => {
    await find(store, id);
    await summarizer.thread(id, { store }).correct(correction);
    const record = await find(store, id);
    if (flags.json) printJson({ id, ...storedSummary(record) });
    else print(showSummary(record));
  });
}

export function exportThreads(ids: string[], flags: Flags): Promise<void> {
  return withStore(flags, async (store) => {
    const records = await (ids.length > 0 ? Promise.all(ids.map((id) => find(store, id))) : listAll(store));
    if (records.length === 0) log("No threads.");
    for (const { id } of records) printJson({ id, messages: await historyOf(store, id) });
  });
}

export function deleteThreads(ids: string[], flags: Flags): Promise<void> {
  return withStore(flags, async (store) => {
    const deleted = [...new Set(ids)];
    // A mistyped id stops the command before anything is deleted.
    for (const id of deleted) await find(store, id);
    const summarizer = createSummarizer({ model: "extractive" });
    for (const thread of deleted) await summarizer.erase({ thread }, { store });
    if (flags.json) printJson({ deleted });
    else print(`Deleted ${count(deleted.length, "thread")}.`);
  });
}

export function deleteUser(user: string, flags: Flags & { scope?: string }): Promise<void> {
  return withStore(flags, async (store) => {
    const deleted = await createSummarizer({ model: "extractive" }).erase({ user, scope: flags.scope }, { store });
    if (flags.json) printJson({ deleted });
    else print(`Deleted ${count(deleted, "conversation")}.`);
    if (deleted === 0) log("warning: This user had none. Check the id, --scope and --store.");
  });
}

export function showSummary(record?: StoredThread): string {
  const { summary, summarizedMessages, factsText } = storedSummary(record);
  const blocks = [
    summary === undefined ? "No summary yet." : `Summary of ${count(summarizedMessages, "message")}:\n${summary}`,
    factsText,
  ];
  return blocks.filter(Boolean).join("\n\n");
}

async function listAll(store: Store, prefix?: string): Promise<StoredThread[]> {
  const all: StoredThread[] = [];
  for (;;) {
    const page = await store.list({ prefix, after: all.at(-1)?.id, limit: 1000 });
    if (page.length === 0) return all;
    all.push(...page);
  }
}

async function find(store: Store, id: string): Promise<StoredThread> {
  const record = await store.load(id);
  if (record) return record;
  const message = `There is no thread ${JSON.stringify(id)}. Check --store, and see "summarizer-node threads list".`;
  throw new SummarizerError("invalid_input", message);
}

function historyOf(store: Store, id: string): Promise<object[]> {
  return createSummarizer({ model: "extractive" }).thread(id, { store }).history();
}
