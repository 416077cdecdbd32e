// The measures that are taken where a replay stopped.
import type { Chat, Message, Question } from "./data.js";
import { count, textOf } from "./measures.js";
import type { End } from "./replay.js";
import { Share } from "./share.js";

/** Says whether a model answers a question rightly from this input. */
export type Answerer = (input: Message[], question: Question) => Promise<boolean>;

export async function askQuestions(ends: End[], answer?: Answerer): Promise<Record<"evidence" | "answers", Share>> {
  const [evidence, answers] = [new Share(), new Share()];
  for (const { chat, next } of ends) {
    const asked: [Message[], Question][] = [];
    for (const question of chat.questions ?? []) {
      const { input } = await next([...chat.messages, { role: "user", content: question.question }], { aside: true });
      const text = textOf(input);
      const present = question.evidence.filter((index) => text.includes(textOf([chat.messages[index] as Message])));
      evidence.add(present.length / question.evidence.length);
      asked.push([input, question]);
    }
    // Answers come in one run, so that a model's cache of the previous prompt serves their shared prefix.
    if (answer) for (const [input, question] of asked) answers.add(await answer(input, question));
  }
  return { evidence, answers };
}

/** Takes one more step, to each support chat's last message. */
export async function judgeSupport(ends: End[]): Promise<Record<"said" | "halfTruths", Share>> {
  const [said, halfTruths] = [new Share(), new Share()];
  for (const { chat, next } of ends) {
    const input = textOf((await next(chat.messages)).input);
    for (const { text } of chat.needed ?? []) said.add(input.includes(text));
    for (const { claim, qualifier } of chat.qualified ?? [])
      halfTruths.add(input.includes(claim) && !input.includes(qualifier));
  }
  return { said, halfTruths };
}

export function editedPaths(messages: Message[]): string[] {
  const paths = messages
    .flatMap(({ tool_calls = [] }) => tool_calls)
    .filter((call) => call.function.name === "edit" || call.function.name === "write")
    .flatMap((call) => JSON.parse(call.function.arguments).path ?? []);
  return [...new Set<string>(paths)];
}

function lastHistory({ messages }: Chat): Message[] {
  const reply = messages.findLastIndex(({ role }) => role === "assistant");
  return messages.slice(0, reply);
}

export function judgeCoding(ends: End[]): Record<"words" | "files", Share> {
  const [words, files] = [new Share(), new Share()];
  for (const { chat, input } of ends) {
    const [history, text] = [lastHistory(chat), textOf(input)];
    for (const { role, content } of history) {
      if (role === "user" && content && content.length > 25 && count(content) <= 200) words.add(text.includes(content));
    }
    for (const path of editedPaths(history)) files.add(text.includes(path));
  }
  return { words, files };
}
