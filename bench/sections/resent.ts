import { clearMergeCache } from "gpt-tokenizer/encoding/o200k_base";
import { type Bench, LARGE, SMALL, writeFiller } from "../bench.js";
import type { SummaryModel } from "../contenders/contender.js";
import { fromLangChain, middleware, toLangChain, tunedOptions } from "../contenders/langchain.js";
import { langmemStep } from "../contenders/langmem.js";
import type { Message } from "../data.js";
import { LongChat } from "../long-chat.js";
import { bare, count, countMessage, median, sizeOf, sum, textOf, wasShown } from "../measures.js";
import { type Figures, type Target, table, whole } from "../page.js";
import { createSummarizer } from "../product.js";
import { writeNotes } from "../write-notes.js";

const MESSAGES = 10_000;
const [WARM_UP, TURNS, FIRST_ROUNDS] = [20, 40, 5];

/** Milliseconds: ours, then the peer's. */
type Pair = [number, number];

async function timed<Value>(work: () => Promise<Value>): Promise<[number, Value]> {
  const started = performance.now();
  const value = await work();
  return [performance.now() - started, value];
}

async function turns(chat: LongChat, budget: number, parsed: boolean): Promise<Pair[]> {
  const summarizer = createSummarizer({ model: writeNotes, maxTokens: budget, countTokens: (text) => count(text) });
  let history = chat.slice(0, chat.find("assistant", MESSAGES));
  let { state } = await summarizer.prepare(history);
  let peer = await langmemStep(history, { budget, tuned: true, state: 0, model: writeFiller });
  const pairs: Pair[] = [];
  for (let turn = 0; turn < WARM_UP + TURNS; turn++) {
    const end = chat.find("assistant", history.length + 1);
    history = parsed && turn >= WARM_UP - 3 ? chat.slice(0, end) : [...history, ...chat.slice(history.length, end)];
    const [own, prepared] = await timed(() => summarizer.prepare(history, { state }));
    state = prepared.state;
    peer = await langmemStep(history, { budget, tuned: true, state: peer.state, model: writeFiller });
    pairs.push([own, peer.milliseconds]);
  }
  return pairs.slice(WARM_UP);
}

/** Given the messages, does all that precedes the timing, and returns the call to time. It adds its model's prompts to `prompts`. */
type First = (history: Message[], prompts: Message[][]) => Promise<() => Promise<Message[]>>;

const ourFirst: First = async (history, prompts) => {
  const model: typeof writeNotes = (request) => {
    prompts.push(request.messages as Message[]);
    return writeNotes(request);
  };
  // Histories are cached for each counter, so a new counter starts cold. An erasure empties the other caches.
  const summarizer = createSummarizer({ model, countTokens: (text) => count(text) });
  await summarizer.erase({ scope: "" });
  return async () => (await summarizer.prepare(history)).messages;
};

const langChainFirst =
  (counter: typeof countMessage): First =>
  async (history, prompts) => {
    const model: SummaryModel = (prompt) => {
      prompts.push(prompt);
      return writeFiller(prompt);
    };
    const [run, messages] = [middleware(model, tunedOptions(SMALL, counter)), history.map(toLangChain)];
    return async () => (await run(messages)).map(fromLangChain);
  };

/** Each side's median milliseconds, summary calls and unread messages. The untimed first round takes the last two. */
async function firsts(chat: LongChat, sides: First[]): Promise<{ time: number; calls: number; unread: number }[]> {
  const results = sides.map((side) => ({ side, times: [] as number[], calls: 0, unread: 0 }));
  for (let round = 0; round <= FIRST_ROUNDS; round++) {
    for (const result of round % 2 ? results : results.toReversed()) {
      const history = chat.slice(0, chat.find("assistant", MESSAGES));
      const prompts: Message[][] = [];
      const call = await result.side(history, prompts);
      clearMergeCache();
      globalThis.gc?.();
      const [time, input] = await timed(call);
      if (round > 0) result.times.push(time);
      else {
        const shown = [...prompts, input].map((messages) => bare(textOf(messages)));
        result.unread = history.filter((message) => !wasShown(message, shown)).length;
        result.calls = prompts.length;
      }
    }
  }
  return results.map(({ times, calls, unread }) => ({ time: median(times), calls, unread }));
}

const cells = ([own, peer]: Pair): string[] => [
  ...[own, peer].map((time) => `${time < 100 ? time.toFixed(2) : whole(time)} ms`),
  `${(own / peer).toFixed(2)}×`,
];

function target(measure: string, pair: Pair, most = 1): Target {
  return { measure, target: `at most ${most}×`, result: cells(pair)[2] ?? "", met: pair[0] <= most * pair[1] };
}

export async function resent({ data }: Bench): Promise<Figures> {
  const chat = new LongChat(data);
  const rows: string[][] = [];
  const targets: Target[] = [];
  for (const parsed of [false, true]) {
    for (const budget of [SMALL, LARGE]) {
      const name = `${parsed ? "freshly parsed" : "same objects"}, ${budget}`;
      console.error(`Resent history: ${name}`);
      const pairs = await turns(chat, budget, parsed);
      const over = (reduce: typeof sum): Pair => [reduce(pairs.map(([own]) => own)), reduce(pairs.map(([, it]) => it))];
      rows.push([name, ...cells(over(median)), cells(over(sum))[2] ?? ""]);
      targets.push(target(`A turn on ${whole(MESSAGES)} resent messages against langmem, ${name}`, over(median)));
    }
  }

  console.error("First prepare");
  const names = ["summarizer-node", "LangChain, exact counter", "LangChain, exact counter that remembers each message"];
  const results = await firsts(chat, [ourFirst, langChainFirst(countMessage), langChainFirst(sizeOf)]);
  const [own = 0, peer = 0] = results.map(({ time }) => time);
  const first = target(`First \`prepare\` of ${whole(MESSAGES)} messages against LangChain`, [own, peer], 2);
  targets.push({ ...first, met: first.met && results[0]?.unread === 0 });
  const firstRows = results.map(({ time, calls, unread }, side) => {
    return [names[side] ?? "", ...cells([own, time]).slice(1), whole(calls), whole(unread)];
  });
  const markdown = [
    table(["A later turn", "summarizer-node", "langmem, tuned", "Ratio of medians", "Ratio of means"], rows),
    table(["The first call", "Time", "Ours to this", "Summary calls", "Messages never read"], firstRows),
  ].join("\n\n");
  return { markdown, targets };
}
