import { Command, InvalidArgumentError, Option } from "commander";
import type { Correction } from "../../core/engine/correct.js";
import type { Settings } from "../../core/state/settings.js";
import { DATE_ORDERS, GIVEN_ROLES, type ReadOptions } from "../../tools/files/common/conversation.js";

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Write a whole number, such as 4000.");
  return Number(text);
}

export const number = (flag: string, help: string): Option => new Option(flag, help).argParser(wholeNumber);
export const choice = (flag: string, help: string, ...choices: string[]): Option =>
  new Option(flag, help).choices(choices);

export const MEGABYTE = 1024 * 1024;

export const MODEL_FORMS =
  "openai:NAME, anthropic:NAME, google:NAME, ollama:NAME, http://HOST/v1#NAME, local:ID_OR_FOLDER or extractive";

export const CORRECTION_FLAGS = "--summary, --remove, --pin or --unpin";

export const CHAT_HELP = `  /summary          the summary, its notes and other facts
  /context          what the model receives
  /compact [FOCUS]  summarize now
  /exit             leave, as Ctrl-D does. Ctrl-C stops a reply.`;

/** No flag has a default of its own: one that is left out takes the command's, or else the library's. */
const SETTINGS = {
  preset: choice(
    "--preset <name>",
    "for long tool-using runs: clears old results first (30000 tokens by default)",
    "agent",
  ),
  keepTools: new Option(
    "--keep-tools <names>",
    "tools whose newest call and result always stay, with commas",
  ).argParser((names: string, earlier: string[] = []) => [...earlier, ...names.split(/[\s,]+/).filter(Boolean)]),
  maxTokens: number("--max-tokens <n>", "most that the agent's model receives (default: 1024 plus the system prompt)"),
  maxSummaryTokens: number("--max-summary-tokens <n>", "most that the summary may take (default: 256)"),
  initialSummarizationPrompt: new Option("--initial-summarization-prompt <text>", "asks for the first summary"),
  existingSummarizationPrompt: new Option("--existing-summarization-prompt <text>", "extends {existing_summary}"),
  finalPrompt: new Option("--final-prompt <text>", "presents {summary}"),
  outputMessagesKey: choice(
    "--output-messages-key <key>",
    '"messages" replaces the stored history too',
    "llm_input_messages",
    "messages",
  ),
  facts: new Option("--no-facts", "send the summary alone, with no notes, quotes, rows or values"),
  rememberUsers: new Option("--remember-users", "open a user's new conversation with the notes of their earlier ones"),
  timeZone: new Option(
    "--time-zone <name>",
    "where a day begins, such as Europe/Madrid (default: as each time is written)",
  ),
  recall: choice("--recall <mode>", "keep summarized messages findable", "auto", "tool"),
  background: new Option("--background", "write the next summary ahead of need"),
  contextWindow: number("--context-window <n>", "also bounds tool definitions and the reply"),
  summaryRole: choice("--summary-role <role>", "who presents the summary", "user", "system"),
  onModelError: choice("--on-model-error <action>", "when the summary model fails", "fallback", "throw"),
  onOversize: choice("--on-oversize <action>", "when one message cannot fit", "shorten", "throw"),
  keepThinking: new Option("--keep-thinking", "keep Anthropic's thinking after a summary"),
  mediaTokens: number("--media-tokens <n>", "what an image, sound or linked file counts as (default: 765)"),
  summaryContextWindow: number("--summary-context-window <n>", "the summary model's own window"),
  summaryTimeout: number("--summary-timeout <ms>", "limit on one call to the summary model"),
} satisfies Partial<Record<keyof Settings, Option>>;

const FLAGS = {
  model: new Option("-m, --model <model>", `${MODEL_FORMS} (default: SUMMARIZER_MODEL, or a small local one)`),
  ...SETTINGS,
  background: [SETTINGS.background, new Option("--no-background", "only when needed")],
};

type FlagName = keyof typeof FLAGS;
type SettingName = keyof typeof SETTINGS;
export type SettingFlags = Partial<Pick<Settings, SettingName>> & { model?: string };
export type FileFlags = Omit<ReadOptions, "name" | "roles"> & { role?: ReadOptions["roles"] };
export type StoreFlags = { store?: string };
export type JsonFlags = { json?: boolean };

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

/** A command that can take the flags which several share. */
export class FlagsCommand extends Command {
  override createCommand(name?: string): FlagsCommand {
    return new FlagsCommand(name);
  }

  /** Ends the help with an example, given without the program's name. */
  example(words: string): this {
    return this.addHelpText("after", `\nExample:\n  summarizer-node ${words}`);
  }

  /** Adds flags under a heading of the help. */
  group(heading: string, options: Option[]): this {
    for (const option of options) this.addOption(option.helpGroup(heading));
    return this;
  }

  jsonFlag(help = "print the result as JSON"): this {
    return this.option("--json", help);
  }

  /** See store.ts. */
  storeFlag(): this {
    const help = "a SQLite file, postgres://… or memory (default: SUMMARIZER_STORE, or a file in your data folder)";
    return this.option("--store <store>", help);
  }

  /** `--model` and the settings, less those that mean nothing to this command. See summarizer.ts. */
  settingFlags({ only, omit }: { only?: FlagName[]; omit?: FlagName[] } = {}): this {
    const names = only ?? (Object.keys(FLAGS) as FlagName[]).filter((name) => !omit?.includes(name));
    const options = names.flatMap((name) => FLAGS[name]);
    return this.group("Settings:", options);
  }

  correctionFlags(): this {
    const add = (text: string, earlier: string[] = []): string[] => [...earlier, text];
    // A line that is copied from the printed record comes with its bullet or its indent.
    const addLine = (text: string, earlier?: string[]): string[] => add(text.trim().replace(/^- /, ""), earlier);
    return this.group("Correcting the record:", [
      new Option("--summary <text>", "take the summary's place"),
      new Option("--remove <line>", "take a note, quote, row or value out for good; repeatable").argParser(addLine),
      new Option("--pin <text>", "send this on every turn; repeatable").argParser(add),
      new Option("--unpin <text>", "stop sending a pin; repeatable").argParser(addLine),
    ]);
  }

  /** See input.ts. */
  fileFlags(): this {
    return this.group("Reading the file:", [
      new Option(
        "--role <name=role>",
        "a speaker's role: user, assistant, system, tool, text or skip. * is everyone else",
      ).argParser(addRole),
      new Option("--role-column <name>", "the column or key with the speaker"),
      new Option("--text-column <name>", "the column or key with the text"),
      new Option("--conversation-column <name>", "the column or key with the conversation's id"),
      new Option("--time-column <name>", "the column or key with each message's time"),
      new Option("--date-order <order>", "how to read a date like 03/04/26").choices(DATE_ORDERS),
      new Option("--delimiter <character>", "the separator of a table, or tab"),
      new Option("--encoding <label>", "in place of the detected one, such as windows-1252"),
    ]);
  }
}

/** The correction among a command's flags, if there is one. */
export function correctionOf({ summary, remove, pin, unpin }: Correction): Correction | undefined {
  return (summary ?? remove ?? pin ?? unpin) === undefined ? undefined : { summary, remove, pin, unpin };
}

function addRole(text: string, roles: FileFlags["role"]): FileFlags["role"] {
  const [, name, role] = /^(.*)=\s*(\w+)$/.exec(text.trim()) ?? [];
  if (name === undefined || !GIVEN_ROLES.some((known) => known === role))
    throw new InvalidArgumentError("Write NAME=user, or assistant, system, tool, text or skip.");
  return { ...roles, [name.trim()]: role } as FileFlags["role"];
}

/** Rewrites a message of the library for the command line: "Raise maxTokens" becomes "Raise --max-tokens". */
export function nameFlags(message: string): string {
  return message.replace(/^recall\b|(?<=turn on |without )recall\b|\b[a-z]+(?:[A-Z][a-z]+)+\b/g, (word) =>
    Object.hasOwn(SETTINGS, word) ? (SETTINGS[word as SettingName].long ?? word) : word,
  );
}
