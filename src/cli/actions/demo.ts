import { createSummarizer } from "../../adapters/create-summarizer.js";
import { SummarizerError } from "../../core/base/errors.js";
import type { Report } from "../../core/state/report.js";
import type { Summarizer } from "../../core/summarizer.js";
import { type SampleMessage, SPORTS_SHOP_ANSWER, sportsShop } from "../../tools/samples/index.js";
import type { JsonFlags, SettingFlags } from "../common/flags.js";
import { describeReport, failOnStandIn, logProgress, logWarnings } from "../common/status.js";
import { summarizerOptions } from "../common/summarizer.js";
import { count, log, print, printJson } from "../common/terminal.js";
import { showMessage, showMessages } from "../common/transcript.js";
import { findAnswer, type Sent } from "./demo-checks.js";
import { describeCheck, describeDay, excerpt, heading, newNotes } from "./demo-text.js";

type Flags = SettingFlags & JsonFlags & { lang?: "es" | "en"; full?: boolean };

/** The chat passes this budget twice, so that a summary is written and then extended. Short notes may make it once. */
const SETTINGS = { maxTokens: 4400, maxSummaryTokens: 200 };

export async function demo(flags: Flags): Promise<void> {
  const { options, label } = await modelOrExtractive(flags);
  const summarizer = createSummarizer({ ...options, onEvent: (event) => logProgress(event, label) });
  const { maxTokens } = summarizer.settings;
  const lang = chooseLanguage(flags, label);
  const script = sportsShop(lang);
  const show = flags.json ? () => {} : print;

  show("A sports shop's after-sales chat, over two weeks. Its turns and tool results are a model-written script.");
  show(
    `The summaries and notes are written now, by ${label}, whenever the chat would pass ${count(maxTokens, "token")}.`,
  );
  if (label.startsWith("local:"))
    show("A small model gets details wrong, and a very small one writes no notes. So code keeps quotes too.");
  const { sent, summaries, tokens } = await play(script, summarizer, flags, show);
  const checks = findAnswer(SPORTS_SHOP_ANSWER[lang], script, sent);

  show(`${heading("The last question")}\n${showMessage(script.at(-1) ?? {})}`);
  const values = checks.map(({ value, note }) => note ?? value);
  const lines = excerpt(sent.report.record ?? "", values);
  if (flags.full) show(`${heading("What the agent receives")}\n${showMessages(sent)}`);
  else if (lines) show(`${heading("From the record beside the summary (--full prints all)")}\n${lines}`);
  show(`${heading("Is the answer in what the agent receives?")}\n${checks.map(describeCheck).join("\n")}`);
  if (checks.every(({ summarized }) => summarized)) show("Every message that held them is summarized.");
  show(`${heading("Tokens")}\nThis call: ${describeReport(sent.report)}`);
  show(
    `All ${tokens.calls} calls: ${count(tokens.sent, "token")} in place of ${tokens.whole.toLocaleString("en")}, and ${tokens.summarizing.toLocaleString("en")} more to write the summaries.`,
  );
  show("What that costs depends on prices and prompt caching. The replay command works it out for a chat of yours.");
  if (flags.json) printJson({ model: label, lang, summaries, ...sent, checks, tokens });

  failOnStandIn(summaries.find(({ summarySource }) => summarySource === "stand-in") ?? sent.report);
  if (checks.every(({ foundIn }) => foundIn.length > 0)) return;
  log("error: With these settings, the agent would not have all that the customer asks about.");
  process.exitCode = 1;
}

/** Adds the script to a thread, and prepares the input wherever an agent would call its model. `sent` is the last. */
async function play(script: SampleMessage[], summarizer: Summarizer, { full }: Flags, show: typeof print) {
  const thread = summarizer.thread<SampleMessage>("demo");
  const summaries: Report[] = [];
  const tokens = { calls: 0, whole: 0, sent: 0, summarizing: 0 };
  let sent: Sent | undefined;
  show("");
  for (const [at, message] of script.entries()) {
    await thread.append(message);
    const { role, createdAt } = message;
    if (createdAt !== script[at - 1]?.createdAt)
      show(describeDay(script.filter((other) => other.createdAt === createdAt)));
    if (full && role !== "system") show(`  ${showMessage(message)}`);
    if (role !== "user" && role !== "tool") continue;
    sent = await thread.prepare();
    const { report } = sent;
    tokens.calls++;
    tokens.whole += report.tokensBefore;
    tokens.sent += report.tokensAfter;
    tokens.summarizing += report.usage.inputTokens + report.usage.outputTokens;
    if (!report.summarized) continue;
    const source = report.summarySource === "stand-in" ? ": picked sentences, because the model failed" : "";
    const title = `Summary ${summaries.push(report)}, after ${count(report.summarizedMessages, "message")}${source}`;
    show(`${heading(title)}\n${report.summary}${newNotes(report.record, summaries.at(-2)?.record)}\n`);
    logWarnings(report);
  }
  return { sent: sent ?? (await thread.prepare()), summaries, tokens };
}

function chooseLanguage({ lang }: Flags, label: string): "es" | "en" {
  // Of the default models, in any host's spelling, these were trained on English alone.
  if (!/smollm2/i.test(label)) return lang ?? "es";
  if (lang === "es")
    log("warning: This model was trained on English, and its Spanish is unreliable. Try another --model.");
  if (!lang) log("This model was trained on English, so the chat is in English. With other models it is in Spanish.");
  return lang ?? "en";
}

/** Falls back to extractive when the default model cannot load. A model that the user named must work. */
async function modelOrExtractive(flags: Flags): ReturnType<typeof summarizerOptions> {
  try {
    return await summarizerOptions(flags, SETTINGS);
  } catch (error) {
    const chosen = flags.model || process.env.SUMMARIZER_MODEL;
    if (chosen || !(error instanceof SummarizerError) || error.code !== "model_unavailable") throw error;
    log(`${error.message}\nThe demo goes on without a model.\n`);
    return summarizerOptions({ ...flags, model: "extractive" }, SETTINGS);
  }
}
