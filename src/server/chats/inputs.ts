import { Lru } from "../../base/lru.js";
import type { Report } from "../../state/report.js";

const MOST_CHARACTERS = 32_000_000;
/** So that there are at most 2,000. */
const LEAST_WEIGHT = 16_000;

/** What a model was given. */
export interface ChatInput {
  system?: string | undefined;
  messages: object[];
  tools?: unknown;
}

type Counts = Pick<Report, "tokensBefore" | "tokensAfter">;

/** The last input of recent chats, for `--inspect`. It is never stored. */
export class LastInputs {
  readonly #inputs = new Lru<Counts & { json: string }>(MOST_CHARACTERS);

  set(id: string, input: ChatInput, { tokensBefore, tokensAfter }: Counts): void {
    const json = JSON.stringify(input);
    if (json.length > MOST_CHARACTERS) this.#inputs.delete(id);
    else this.#inputs.set(id, { json, tokensBefore, tokensAfter }, Math.max(LEAST_WEIGHT, json.length));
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

  delete(id: string): void {
    this.#inputs.delete(id);
  }
}
