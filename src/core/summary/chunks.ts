import { clip } from "../messages/clip.js";
import type { Counter } from "../messages/counter.js";
import type { Item } from "../messages/item.js";
import { pairExchanges } from "../messages/outcomes.js";
import { NO_DAY } from "../state/record.js";
import { type Context, type Counted, writeMessage } from "./message-text.js";

/** What a day's heading takes. */
const DAY_TOKENS = 10;

/** A piece of transcript. */
export interface Line {
  text: string;
  tokens: number;
  day: string | undefined;
  /** The tool's name, if it is a result. */
  tool: string | undefined;
  /** Its message's place among those to read, and whether that is the assistant's. */
  index: number;
  isAssistants: boolean;
  /** How many of the messages are done with once it has been read. */
  read: number;
}

export interface Source {
  items: Item[];
  /** The messages before them with the calls that they answer. */
  earlierCalls: Item[];
  days: (string | undefined)[];
}

/** Hands out a transcript in chunks. It transcribes only as far as it is asked to, so a model that fails costs little. */
export class Chunks {
  readonly #lines: Iterator<Line | Promise<Line>>;
  readonly #waiting: Line[] = [];
  readonly #counter: Counter;

  constructor(source: Source, context: Context) {
    this.#lines = linesOf(source, context);
    this.#counter = context.counter;
  }

  async take(tokens: number, mostLines: number): Promise<Line[]> {
    const chunk: Line[] = [];
    for (let free = tokens; chunk.length < mostLines; ) {
      const next: Line | Promise<Line> | undefined = this.#waiting.shift() ?? this.#lines.next().value;
      const line = next instanceof Promise ? await next : next;
      if (!line) return chunk;
      free -= line.tokens + (line.day === chunk.at(-1)?.day ? 0 : DAY_TOKENS);
      if (free >= 0) chunk.push(line);
      else if (chunk.length === 0) return [this.#startOf(line, tokens - (line.day ? DAY_TOKENS : 0))];
      else {
        this.#waiting.unshift(line);
        return chunk;
      }
    }
    return chunk;
  }

  putBack(chunk: Line[]): void {
    this.#waiting.unshift(...chunk);
  }

  /** One message larger than a chunk goes in pieces. It is not done with until the last. */
  #startOf(line: Line, size: number): Line {
    const text = clip(line.text, size, this.#counter.text) || line.text;
    if (text === line.text) return line;
    const tokens = this.#counter.text(text);
    const rest = `(continued) ${line.text.slice(text.length)}`;
    this.#waiting.unshift({ ...line, text: rest, tokens: Math.max(1, line.tokens - tokens + 4) });
    return { ...line, text, tokens, read: 0 };
  }
}

/** Each day stands over its lines, and again at the start of each chunk. */
export function writeChunk(chunk: Line[]): string {
  const lines = chunk.flatMap(({ text, day }, at) => {
    const heading = day === chunk[at - 1]?.day ? [] : [`[${day ?? NO_DAY}]`];
    return text ? [...heading, text] : heading;
  });
  return lines.join("\n");
}

function* linesOf({ items, earlierCalls, days }: Source, context: Context): Generator<Line | Promise<Line>> {
  let index = 0;
  for (const { exchange, pairing } of pairExchanges(items, earlierCalls)) {
    const start = index;
    for (const item of exchange) {
      const { role, parts } = item.entry;
      const result = parts.find((part) => part.type === "result");
      const isReturned = result && (role === "tool" || !parts.some(({ type }) => type === "text"));
      const tool = isReturned
        ? (result.name ?? pairing?.calls.get(result)?.name ?? "").replace(/[^\w.-]/g, "").slice(0, 64) || "result"
        : undefined;
      const place = {
        index,
        isAssistants: role === "assistant",
        day: days[index],
        tool,
        read: item === exchange.at(-1) ? index + 1 : start,
      };
      index++;
      const toLine = (counted: Counted): Line => ({ ...place, ...counted });
      const line = writeMessage(item, pairing, context);
      yield line instanceof Promise ? line.then(toLine) : toLine(line);
    }
  }
}
