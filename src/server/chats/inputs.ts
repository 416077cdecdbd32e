import { Lru } from "../../core/base/lru.js";
import type { Report } from "../../core/state/report.js";

const MOST_CHARACTERS = 32_000_000;
/** So that there are at most 2,000. */
const LEAST_WEIGHT = 16_000;
const MOST_DROPPED = 10_000;

/** What a model was given. */
export interface ChatInput {
  system?: string | undefined;
  messages: object[];
  tools?: unknown;
}

type Counts = Pick<Report, "tokensBefore" | "tokensAfter">;

interface Source {
  /** Stands for the caller and the user, if the request named one. */
  whose?: string | undefined;
  arrivedAt?: number;
}

/** The last input of recent chats, for `--inspect`. It is never stored. */
export class LastInputs {
  readonly #inputs = new Lru<Counts & Source & { json: string }>(MOST_CHARACTERS);
  /** When a user's were last dropped. A request that was under way then may hold the same notes. */
  readonly #dropped = new Lru<number>(MOST_DROPPED);

  set(
    id: string,
    input: ChatInput,
    { tokensBefore, tokensAfter }: Counts,
    { whose, arrivedAt = 0 }: Source = {},
  ): void {
    const json = JSON.stringify(input);
    const isStale = whose !== undefined && (this.#dropped.peek(whose) ?? -1) >= arrivedAt;
    if (isStale || json.length > MOST_CHARACTERS) this.#inputs.delete(id);
    else this.#inputs.set(id, { json, whose, tokensBefore, tokensAfter }, Math.max(LEAST_WEIGHT, json.length));
  }

  /** Gives nothing if the chat's `last` report is of another request, which another server answered. */
  get(id: string, last: Counts | undefined): ChatInput | undefined {
    const held = this.#inputs.peek(id);
    if (!held || held.tokensBefore !== last?.tokensBefore || held.tokensAfter !== last.tokensAfter) return undefined;
    return JSON.parse(held.json);
  }

  ids(): string[] {
    return Array.from(this.#inputs.entries(), ([id]) => id);
  }

  deleteAllOf(whose: string): void {
    this.#dropped.set(whose, Date.now());
    for (const [id, held] of this.#inputs.entries()) if (held.whose === whose) this.#inputs.delete(id);
  }

  delete(id: string): void {
    this.#inputs.delete(id);
  }
}
