import { access, constants, stat, writeFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { messageOf, SummarizerError } from "../../core/base/errors.js";
import { readConversations } from "../../tools/files/read-conversations.js";
import { type CompareOptions, compare } from "../../tools/replay/compare.js";
import { pairPrices } from "../../tools/replay/cost.js";
import { modelLine } from "../../tools/replay/findings.js";
import { htmlReport } from "../../tools/replay/html.js";
import { findHostedPrice, requirePrice } from "../../tools/replay/prices.js";
import { noticesOf } from "../../tools/replay/tables.js";
import { terminalReport } from "../../tools/replay/terminal.js";
import { type FileFlags, type JsonFlags, nameFlags, type SettingFlags } from "../common/flags.js";
import { readInput } from "../common/input.js";
import { progressLine } from "../common/progress-line.js";
import { failOnStandIn } from "../common/status.js";
import { summarizerOptions } from "../common/summarizer.js";
import { log, print, printJson } from "../common/terminal.js";

type OwnFlags = { maxTokens?: number[]; html?: string; price?: string; summaryPrice?: string };
type Flags = Omit<SettingFlags, "maxTokens"> & FileFlags & JsonFlags & OwnFlags;

export async function replay(file: string | undefined, flags: Flags): Promise<void> {
  const { maxTokens: budgets, html } = flags;
  if (html !== undefined) await checkWritable(html, file);
  const [agent, summary] = await Promise.all(
    [flags.price, flags.summaryPrice].map((name) => (name === undefined ? undefined : requirePrice(name))),
  );
  const conversations = await readInput(file, flags, readConversations);
  const { options, label } = await summarizerOptions({ ...flags, maxTokens: budgets && Math.max(...budgets) });
  const prices = pairPrices(agent, summary ?? (await findHostedPrice(label)));

  const progress = progressLine();
  const onTurn: CompareOptions["onTurn"] = ({ maxTokens, conversation, at }) => {
    const which = conversations.length > 1 ? `conversation ${conversation + 1} of ${conversations.length}, ` : "";
    progress.show(`At ${maxTokens} tokens: ${which}message ${at} of ${conversations[conversation]?.messages.length}`);
  };
  const comparison = await compare(conversations, { options, budgets, prices, onTurn }).finally(progress.clear);

  const notices = noticesOf(comparison).map(nameFlags);
  const model = modelLine(label, comparison);
  if (flags.json) printJson({ model: label, ...comparison });
  else print(`Model: ${model}\n\n${terminalReport(comparison)}`);
  for (const notice of notices) log(`warning: ${notice}`);
  const warnings = comparison.conversations.flatMap(({ runs }) => runs.flatMap(({ totals }) => totals?.warnings ?? []));
  if (warnings.some(({ code }) => code === "stand_in")) failOnStandIn({ summarySource: "stand-in" });
  if (html === undefined) return;
  const name = file && file !== "-" ? basename(file) : "standard input";
  await writeFile(html, htmlReport(comparison, { name, model, notices })).catch((cause) => {
    throw cannotWrite(html, messageOf(cause));
  });
  log(`Wrote ${html}`);
}

/** Call it before the model, so that a wrong path wastes no paid calls. */
async function checkWritable(path: string, input: string | undefined): Promise<void> {
  const [target, source] = await Promise.all([path, input ?? ""].map((one) => stat(one).catch(() => undefined)));
  if (!path || target?.isDirectory()) throw cannotWrite(path, "it is not a file's name");
  if (target && target.ino === source?.ino && target.dev === source.dev) {
    throw cannotWrite(path, "it is the conversation itself");
  }
  await access(target ? path : dirname(path), constants.W_OK).catch(() => {
    throw cannotWrite(path, "its folder is missing, or writing there is not allowed");
  });
}

function cannotWrite(path: string, reason: string): SummarizerError {
  const message = `Cannot write the report to ${JSON.stringify(path)}: ${reason}. Give --html another path.`;
  return new SummarizerError("invalid_setting", message);
}
