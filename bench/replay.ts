import type { Contender, Prepare, SummaryModel } from "./contenders/contender.js";
import type { Chat, Message, Question } from "./data.js";
import { bare, isValid, repeatedPrefix, size, textOf, wasShown } from "./measures.js";

export class Share {
  hits = 0;
  total = 0;

  add(hits: number | boolean, total = 1): void {
    this.hits += Number(hits);
    this.total += total;
  }

  get percent(): number {
    return this.total && (100 * this.hits) / this.total;
  }
}

const MEASURES = ["over", "unread", "invalid", "missing", "calls", "prefix", "values", "evidence", "answers"] as const;
export type Tally = Record<(typeof MEASURES)[number], Share>;

export const newTally = (): Tally => Object.fromEntries(MEASURES.map((name) => [name, new Share()])) as Tally;

export interface ReplayOptions {
  budget: number;
  model: SummaryModel;
  /** Whether to take the two slow measures as well: what was never read, and the chats' questions. */
  thorough?: boolean;
  /** Says whether a model answers a question rightly from this input. */
  answer?: (input: Message[], question: Question) => Promise<boolean>;
  /** A tally to add to. */
  tally?: Tally;
}

/** The history at each model call: all that precedes an assistant message. */
export function* histories({ messages }: Chat): Generator<Message[]> {
  for (const [at, { role }] of messages.entries()) if (role === "assistant" && at > 0) yield messages.slice(0, at);
}

/** Calls the contender before each assistant message, carrying its state, and judges what it gives. */
export async function replay(contender: Contender, chats: Chat[], options: ReplayOptions): Promise<Tally> {
  const { budget, model, thorough, tally = newTally() } = options;
  let prompts: string[] = [];
  const first = contender.start(budget, (prompt, maxOutputTokens) => {
    prompts.push(thorough ? bare(textOf(prompt)) : "");
    return model(prompt, maxOutputTokens);
  });

  for (const chat of chats) {
    prompts = [];
    const originals = new Set(chat.messages);
    const staying = new Set<Message>();
    let [prepare, previous, seen] = [first, [] as Message[], 0];
    for (const history of histories(chat)) {
      const calls = prompts.length;
      const { input, next } = await prepare(history);
      const holds = holder(input, originals);
      const request = history.findLast(({ role }) => role === "user");
      tally.over.add(size(input) > budget);
      tally.invalid.add(!isValid(input));
      tally.missing.add(request !== undefined && !holds(request, Infinity));
      tally.calls.add(prompts.length - calls);
      tally.prefix.add(repeatedPrefix(input, previous), size(input));

      if (thorough) for (const message of history.slice(seen)) staying.add(message);
      for (const message of staying) {
        if (!holds(message, OPENING) && staying.delete(message)) tally.unread.add(!wasShown(message, prompts));
      }
      const needed = chat.needs?.find(({ at }) => at === history.length)?.values;
      if (needed && size(history) > budget) {
        const text = textOf(input);
        for (const value of needed) tally.values.add(text.includes(value));
      }
      [prepare, previous, seen] = [next, input, history.length];
    }
    if (thorough) await askAll(chat, prepare, { ...options, tally });
  }
  return tally;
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

async function askAll(
  chat: Chat,
  prepare: Prepare,
  { tally, answer }: ReplayOptions & { tally: Tally },
): Promise<void> {
  const asked: [Message[], Question][] = [];
  for (const question of chat.questions ?? []) {
    const { input } = await prepare([...chat.messages, { role: "user", content: question.question }]);
    const text = textOf(input);
    const present = question.evidence.filter((index) => text.includes(textOf([chat.messages[index] as Message])));
    tally.evidence.add(present.length / question.evidence.length);
    asked.push([input, question]);
  }
  // Answers come in one run, so that a model's cache of the previous prompt serves their shared prefix.
  if (answer) for (const [input, question] of asked) tally.answers.add(await answer(input, question));
}
