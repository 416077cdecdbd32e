// Ollama drops the oldest messages of a request that is too long, with no error, and the oldest is our record. A low count
// of input tokens alone may be another vocabulary. But when a conversation grows and the count does not, nothing else can be.
import { Lru } from "../base/lru.js";
import { type Item, tokensOf } from "../messages/item.js";
import { withoutThinking } from "../messages/user-words.js";
import type { Conversation } from "../state/conversation.js";
import type { Report } from "../state/report.js";

interface Sent {
  /** Stand for the conversation as it was at this request, and at the one before. */
  key: string;
  keyBefore: string;
  /** Our count of all of it, and of what a server surely reads: it may skip reasoning, and count media in its own way. */
  tokens: number;
  sure: number;
  /** The size of its tool definitions, and whether it ends with a new turn of the user's. */
  tools: number;
  isNewTurn: boolean;
}

interface Read extends Sent {
  reported: number;
  /** How many requests in a row have grown by more than the server's count. */
  stalls: number;
}

/** No server reads less than this, so a lower count is a placeholder, or of what a cache lacked. */
const LEAST_WINDOW = 1800;
const LEAST_GROWTH = 30;
/** A count that is this far below the highest has some other cause than the window. */
const NEAR_MOST = 0.75;
/** How often the count must stall, while it is below ours and while it is not. */
const STALLS = { below: 2, above: 3 };
/** The rest of the window is for the reply. */
const USED_SHARE = 0.9;
const MOST_CONVERSATIONS = 2000;

/** How much of a request the agent's server reads. */
export class ReadLimit {
  /** In our tokens. Absent until a request has been truncated. */
  tokens: number | undefined;
  #mostReported = 0;
  readonly #sent = new WeakMap<Report, Sent>();
  readonly #read = new Lru<Read>(MOST_CONVERSATIONS);

  noteSent(report: Report, items: Item[], conversation: Conversation, definitions: unknown): void {
    const tokens = report.tokensAfter;
    if (tokens < LEAST_WINDOW / 2) return;
    const isReply = ({ entry }: Item): boolean => entry.role === "assistant";
    const end = items.findLastIndex(isReply);
    const reply = items[items.findLastIndex((item, at) => at < end && !isReply(item)) + 1];
    const keyAt = (length: number): string => `${conversation.owner} ${conversation.hash(length)}`;
    const keyBefore = keyAt(Math.max(0, reply?.position ?? 0));
    this.#sent.set(report, {
      key: keyAt(conversation.length),
      keyBefore,
      tools: JSON.stringify(definitions ?? "").length,
      isNewTurn: items.at(-1)?.entry.role === "user",
      tokens,
      sure: tokensOf(items.filter(isPlain)),
    });
  }

  /** `scale` is the server's tokens for each of ours. */
  observe(report: Report, reported: number, scale: number): void {
    const sent = this.#sent.get(report);
    if (!sent || reported < LEAST_WINDOW) return;
    // A request that was under way may show that the server reads more after all.
    if (reported * USED_SHARE > this.#mostReported) this.tokens = undefined;
    this.#mostReported = Math.max(this.#mostReported, reported);
    const before = this.#read.get(sent.keyBefore);
    // Providers drop earlier reasoning at a new turn.
    const isComparable = before?.tools === sent.tools && !(sent.isNewTurn && before.sure < before.tokens);
    const growth = before && isComparable ? sent.sure - before.sure : 0;
    const isNearMost = reported >= this.#mostReported * NEAR_MOST;
    const hasStalled = before && growth >= LEAST_GROWTH && reported - before.reported < growth / 2 && isNearMost;
    const stalls = hasStalled ? before.stalls + 1 : 0;
    this.#read.set(sent.key, { ...sent, reported, stalls });
    if (!hasStalled || stalls < (reported < sent.sure ? STALLS.below : STALLS.above)) return;
    const limit = Math.floor(Math.min(this.#mostReported / scale, before.tokens) * USED_SHARE);
    this.tokens = Math.min(this.tokens ?? limit, limit);
  }
}

function isPlain({ entry }: Item): boolean {
  return entry.parts.every(({ type, text }) =>
    type === "text"
      ? entry.role !== "assistant" || withoutThinking(text) === text
      : type === "call" || type === "result",
  );
}
