// The ways in which an application can keep a conversation between turns.
import { memoryStore, type Report, type Summarizer } from "../../src/index.js";

export const HOSTS = ["state", "no state", "store", "carries", "carries with state", "thread"] as const;
export type HostName = (typeof HOSTS)[number];

export interface Result {
  messages: any[];
  system?: string;
  report: Report;
}

export function createHost(name: HostName) {
  const store = memoryStore();
  let state: string | undefined;
  const host = {
    /** What the host holds. For a thread, all that was ever appended. */
    list: [] as any[],
    stored: 0,
    /** The system prompt, where it is sent beside the messages. */
    system: undefined as string | undefined,
    async prepare(summarizer: Summarizer, compact = false): Promise<Result> {
      const options = { compact, system: host.system };
      if (name === "thread") {
        const thread = summarizer.thread("ticket", { store });
        await thread.appendAll(host.list.slice(host.stored));
        host.stored = host.list.length;
        return thread.prepare(options);
      }
      const kept = name === "store" ? { store } : { state: state && JSON.parse(state) };
      const result = await summarizer.prepare(Object.freeze([...host.list]), { ...options, ...kept });
      if (name === "state" || name === "carries with state") state = JSON.stringify(result.state);
      host.list = [...(name.startsWith("carries") ? result.messages : result.history)];
      if (name.startsWith("carries")) host.system = result.system;
      return result;
    },
  };
  return host;
}
