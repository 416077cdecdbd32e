// One scripted conversation that every framework's real agent is driven through.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect } from "vitest";
import { createSummarizer } from "../../src/index.js";

export const MAX_TOKENS = 700;
export const SYSTEM = `You answer for a sports shop. ${"Be brief and exact. ".repeat(25)}`;
export const SUMMARY = "Digest of earlier orders.";
export const RECORD = "Summary of the conversation so far";

export const PRESET = { preset: "agent", maxTokens: 3200 };
const REREAD = "Read the first cleared result again.";

export interface Seen {
  role: string;
  text: string;
}

/** The fourth request needs a tool loop that outgrows the budget by itself. */
export const request = (turn: number) => `Request ${turn}: please make ${turn === 3 ? 9 : 2} lookups for me.`;
export const lookUp = (order: string) =>
  `Parcel ${order} ${"has left the warehouse and is on its way. ".repeat(order.startsWith("turn9") ? 40 : 8)}`;

/** The scripted agent model. It sees only its input, and counts its lookups by the number in the last result. */
export function decide(input: Seen[]): { text: string } | { tool: string; input: object } {
  const asked = input.findLast(({ role }) => role === "user")?.text ?? "";
  const last = input.at(-1) as Seen;
  if (asked.endsWith("What was my password?")) {
    return last.role === "tool" ? { text: last.text } : { tool: "recall_conversation", input: { query: "heron" } };
  }
  if (asked.endsWith(REREAD)) {
    const query = /cleared:\d+-\w+/.exec(input.map(({ text }) => text).join())?.[0];
    return last.role === "tool" ? { text: last.text } : { tool: "recall_conversation", input: { query } };
  }
  const [, turn, wanted = 0] = /Request (\d+): please make (\d+) lookups for me\.$/.exec(asked) ?? [];
  const done = last.role === "tool" ? Number(/step(\d+)/.exec(last.text)?.[1]) : 0;
  return done < Number(wanted)
    ? { tool: "look_up", input: { order: `turn${turn}step${done + 1}` } }
    : { text: `Answer ${turn}.` };
}

/** What both models were given, across restarts. */
export function recorder() {
  const inputs: Seen[][] = [];
  const transcripts: string[] = [];
  const summarize = ({ messages }: any) => {
    transcripts.push(messages.map((message: any) => message.content).join("\n"));
    return SUMMARY;
  };
  return {
    inputs,
    transcripts,
    summarize,
    summarizer: (options = {}) =>
      createSummarizer({ model: summarize, maxTokens: MAX_TOKENS, maxSummaryTokens: 60, ...options }),
    answer(input: Seen[]) {
      inputs.push(input);
      return decide(input);
    },
  };
}

export type Recorder = ReturnType<typeof recorder>;

export const tokensOf = (input: Seen[]) => input.reduce((sum, { text }) => sum + 4 + countTokens(text), 0);

/** Eight turns, streamed and not, with a restart after the fifth. `start` makes a new process's agent. */
export async function converse(
  { inputs, transcripts }: Recorder,
  start: () => (text: string, stream: boolean) => Promise<string>,
  summaryRole = "user",
) {
  let ask = start();
  for (let turn = 0; turn < 8; turn++) {
    if (turn === 5) ask = start();
    const from = inputs.length;
    expect(await ask(request(turn), turn % 2 === 1)).toBe(`Answer ${turn}.`);
    expect(inputs.length - from).toBe(turn === 3 ? 10 : 3);
    for (const input of inputs.slice(from)) {
      expect(tokensOf(input)).toBeLessThanOrEqual(MAX_TOKENS);
      expect(input.findLast(({ role }) => role === "user")?.text).toContain(request(turn));
      expect(input.filter(({ role }) => role === "system")).toEqual([input[0]]);
      expect(input[0]?.text.startsWith(SYSTEM)).toBe(true);
      const records = input.flatMap(({ role, text }) => text.split(RECORD).slice(1).fill(role));
      expect(records).toEqual(turn < 3 && records.length === 0 ? [] : [summaryRole]);
    }
  }
  expect(transcripts.length).toBeGreaterThan(3);
  for (let turn = 0; turn < 6; turn++) {
    expect(transcripts.filter((text) => text.includes(`Parcel turn${turn}step1 `))).toHaveLength(1);
  }
}

/** Two conversations at once, each of which must recall its own summarized secret. */
export async function recallApart({ inputs }: Recorder, open: (id: string) => (text: string) => Promise<string>) {
  const [first, second] = await Promise.all(
    ["violet", "amber"].map(async (word) => {
      const ask = open(word);
      await ask(`my password is ${word} heron.`);
      for (let turn = 0; turn < 3; turn++) await ask(request(turn));
      return ask("What was my password?");
    }),
  );
  expect([first, second].map((text) => text?.match(/violet|amber/g))).toEqual([["violet"], ["amber"]]);
  const asking = inputs.filter((input) => input.at(-1)?.text.endsWith("What was my password?"));
  expect(asking).toHaveLength(2);
  expect(JSON.stringify(asking)).not.toContain("heron");
}

/** Under `PRESET`: large results are cleared with no model call, and the agent reads one again by its reference. */
export async function clearAndReread({ inputs, transcripts }: Recorder, ask: (text: string) => Promise<string>) {
  for (let turn = 90; turn < 94; turn++) expect(await ask(request(turn))).toBe(`Answer ${turn}.`);
  // What a run reads first may be its rules, and stays.
  expect(JSON.stringify(inputs.at(-1))).toContain(lookUp("turn90step1"));
  expect(JSON.stringify(inputs.at(-1))).not.toContain(lookUp("turn90step2"));
  expect(await ask(REREAD)).toContain(lookUp("turn90step2"));
  expect(Math.max(...inputs.map(tokensOf))).toBeLessThanOrEqual(PRESET.maxTokens);
  expect(transcripts).toEqual([]);
}

/** A summary model that hangs, and aborts the run once it has been called. */
export function aborting() {
  const controller = new AbortController();
  const signals: AbortSignal[] = [];
  const model = ({ signal }: any) => {
    signals.push(signal);
    controller.abort(new Error("The user left"));
    return new Promise(() => {});
  };
  return { signal: controller.signal, signals, model };
}
