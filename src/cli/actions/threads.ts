import type { Command } from "commander";
import { createSummarizer } from "../../adapters/create-summarizer.js";
import { SummarizerError } from "../../core/base/errors.js";
import type { Correction } from "../../core/engine/correct.js";
import { storedSummary } from "../../core/engine/stored-summary.js";
import type { Store, StoredThread } from "../../core/state/store.js";
import { CORRECTION_FLAGS, correctionOf, type JsonFlags, type SettingFlags, type StoreFlags } from "../common/flags.js";
import { logWarnings } from "../common/status.js";
import { withStore } from "../common/store.js";
import { lazySummarizer, readSettings } from "../common/summarizer.js";
import { count, log, print, printJson } from "../common/terminal.js";
import { showMessages, showSummary } from "../common/transcript.js";

type Flags = SettingFlags & StoreFlags & JsonFlags & Correction & { prefix?: string; focus?: string; scope?: string };

const withoutModel = createSummarizer({ model: "extractive" });

/** Each subcommand of `threads`, by its name. */
const ACTIONS: Record<string, (store: Store, flags: Flags, ...ids: string[]) => Promise<void>> = {
  async list(store, flags) {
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
  },

  async show(store, flags, id) {
    const summary = storedSummary(await find(store, id));
    const messages = await withoutModel.thread(id, { store }).history();
    if (flags.json) printJson({ id, messages, ...summary });
    else print(`${showMessages({ messages })}\n\n${showSummary(summary)}`);
  },

  async brief(store, flags, id) {
    const summarizer = lazySummarizer(flags);
    await find(store, id);
    const brief = await summarizer.thread(id, { store }).brief({ focus: flags.focus });
    if (flags.json) printJson({ id, ...brief });
    else print(brief.text);
    logWarnings(brief);
    if (brief.warnings.some(({ code }) => code === "model_failed" || code === "stand_in")) process.exitCode = 1;
  },

  async correct(store, flags, id) {
    const correction = correctionOf(flags);
    if (!correction) throw new SummarizerError("invalid_setting", `Say what to change, with ${CORRECTION_FLAGS}.`);
    const summarizer = createSummarizer({ ...readSettings(flags), model: "extractive" });
    await find(store, id);
    await summarizer.thread(id, { store }).correct(correction);
    const summary = storedSummary(await find(store, id));
    if (flags.json) printJson({ id, ...summary });
    else print(showSummary(summary));
  },

  async export(store, _flags, ...ids) {
    const records = await (ids.length > 0 ? Promise.all(ids.map((id) => find(store, id))) : listAll(store));
    if (records.length === 0) log("No threads.");
    for (const { id } of records) printJson({ id, messages: await withoutModel.thread(id, { store }).history() });
  },

  async delete(store, flags, ...ids) {
    const deleted = [...new Set(ids)];
    // A mistyped id stops the command before anything is deleted.
    for (const id of deleted) await find(store, id);
    for (const thread of deleted) await withoutModel.erase({ thread }, { store });
    if (flags.json) printJson({ deleted });
    else print(`Deleted ${count(deleted.length, "thread")}.`);
  },

  async "delete-user"(store, flags, user) {
    const deleted = await withoutModel.erase({ user, scope: flags.scope }, { store });
    if (flags.json) printJson({ deleted });
    else print(`Deleted ${count(deleted, "conversation")}.`);
    if (deleted === 0) log("warning: This user had none. Check the id, --scope and --store.");
  },
};

export function runThreads(command: Command): Promise<void> {
  const flags: Flags = command.opts();
  return withStore(flags, async (store) => ACTIONS[command.name()]?.(store, flags, ...command.args));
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
