import { Bill } from "./bill.js";
import { answerText, type Contender, type Prepare, type SummaryModel } from "./contenders/contender.js";
import type { Chat, Message } from "./data.js";
import { bare, isValid, size, textOf, wasShown } from "./measures.js";
import { spokenCells, standsWithCells } from "./rows.js";
import { Share } from "./share.js";

const MEASURES = ["over", "unread", "invalid", "missing", "calls", "values", "rows"] as const;
export type Tally = Record<(typeof MEASURES)[number], Share>;

/** Where the replay of one chat stopped. */
export interface End {
  chat: Chat;
  /** The model's input at the last call. */
  input: Message[];
  summarized: boolean;
  /** Goes on from that call. */
  next: Prepare;
}

export interface Replayed extends Tally {
  bill: Bill;
  ends: End[];
}

export interface ReplayOptions {
  budget: number;
  model: SummaryModel;
  /** Whether to take the slow measure of what was never read. */
  thorough?: boolean;
}

/** The history at each model call: all that precedes an assistant message. */
export function* histories({ messages }: Chat): Generator<Message[]> {
  for (const [at, { role }] of messages.entries()) if (role === "assistant" && at > 0) yield messages.slice(0, at);
}

/** Calls the contender before each assistant message, carrying its state, and judges what it gives. */
export async function replay(contender: Contender, chats: Chat[], options: ReplayOptions): Promise<Replayed> {
  const { budget, model, thorough } = options;
  const tally = Object.fromEntries(MEASURES.map((name) => [name, new Share()])) as Tally;
  const bill = new Bill();
  const ends: End[] = [];
  let prompts: string[] = [];
  let playing = true;
  const billed: SummaryModel = async (prompt, maxOutputTokens) => {
    // Questions that are asked afterwards are no part of the replay.
    if (!playing) return model(prompt, maxOutputTokens);
    prompts.push(thorough ? bare(textOf(prompt)) : "");
    const answer = await model(prompt, maxOutputTokens);
    bill.addSummary(prompt, answerText(answer));
    return answer;
  };
  const toolCalls = chats.flatMap(({ messages }) => messages.flatMap(({ tool_calls = [] }) => tool_calls));
  const first = contender.start(budget, billed, [...new Set(toolCalls.map((call) => call.function.name))]);

  for (const chat of chats) {
    prompts = [];
    bill.startChat();
    const originals = new Set(chat.messages);
    const staying = new Set<Message>();
    let step = { input: [] as Message[], next: first };
    let seen = 0;
    for (const history of histories(chat)) {
      const calls = prompts.length;
      step = await step.next(history);
      const { input } = step;
      const holds = holder(input, originals);
      const request = history.findLast(({ role }) => role === "user");
      tally.over.add(size(input) > budget);
      tally.invalid.add(!isValid(input));
      tally.missing.add(request !== undefined && !holds(request, Infinity));
      tally.calls.add(prompts.length - calls);
      bill.addCall(history, input);

      if (thorough) for (const message of history.slice(seen)) staying.add(message);
      for (const message of staying) {
        if (holds(message, OPENING)) continue;
        staying.delete(message);
        tally.unread.add(!wasShown(message, prompts, contender.shownAs));
      }
      if (size(history) > budget) judgeValues(chat, history.length, input, tally);
      seen = history.length;
    }
    ends.push({ chat, ...step, summarized: prompts.length > 0 });
  }
  playing = false;
  return { ...tally, bill, ends };
}

function judgeValues({ needs, messages }: Chat, at: number, input: Message[], { values, rows }: Tally): void {
  const needed = needs?.find((need) => need.at === at)?.values;
  if (!needed) return;
  const text = textOf(input);
  for (const value of needed) {
    values.add(text.includes(value));
    // The message that passes the value on may be the one that speaks of its row.
    const cells = spokenCells(value, messages.slice(0, at + 1));
    if (cells.length > 0) rows.add(standsWithCells(value, cells, text));
  }
}

/** A message that was shortened, or had text added, is still in the window. It is known by this many characters. */
const OPENING = 20;

function holder(input: Message[], originals: Set<Message>): (message: Message, characters: number) => boolean {
  const same = new Set(input);
  const rewritten = input.filter((message) => !originals.has(message));
  return (message, characters) =>
    same.has(message) ||
    rewritten.some(
      (other) =>
        other.role === message.role &&
        other.tool_call_id === message.tool_call_id &&
        textOf([other]).includes(textOf([message]).slice(0, characters)),
    );
}
