import { readEntry } from "../../src/core/messages/item.js";
import { createSummarizer } from "../../src/index.js";
import { type FileOptions, readConversations } from "../../src/tools/files/read-conversations.js";

/** Reads a text, or any other value as JSON, and shows each conversation as the library understands its messages. */
export function readFile(content: unknown, options: FileOptions = {}) {
  const notices: string[] = [];
  const text = typeof content === "string" ? content : JSON.stringify(content, null, 1);
  const conversations = readConversations(Buffer.from(text), { ...options, onNotice: (one) => notices.push(one) });
  const said = conversations.map(({ messages }) =>
    messages.flatMap((message) => {
      const { role, parts } = readEntry(message, 0).entry;
      return parts.map((part) => {
        if (part.type === "call") return `call ${part.id ?? "-"} ${part.name} ${part.text}`;
        return part.type === "result" ? `result ${part.id ?? "-"} ${part.text}` : `${role}: ${part.text}`;
      });
    }),
  );
  const times = conversations.flatMap(({ messages }) =>
    messages.map((one) => (one as { createdAt?: string }).createdAt),
  );
  return { conversations, said, times, notices };
}

/** The warnings of a summarizer that is given a file's first conversation. */
export async function warningsOn({ conversations: [first] }: ReturnType<typeof readFile>) {
  const summarizer = createSummarizer({ model: "extractive" });
  return (await summarizer.prepare(first?.messages ?? [], { system: first?.system })).report.warnings;
}

export const jsonLines = (values: unknown[]): string => values.map((value) => JSON.stringify(value)).join("\n");
