// A conversation of named rounds, and a model whose summary lists every round that it stands for.

/** Counting words lets a round outweigh the list of all the names. */
export const ROUND_SETTINGS = {
  maxTokens: 2400,
  maxSummaryTokens: 800,
  facts: false,
  countTokens: (text: string) => text.split(" ").length,
};

export const round = (name: string) => [
  { role: "assistant", content: `Asked ${name} ${"so ".repeat(200)}` },
  { role: "user", content: `Answered ${name} ${"so ".repeat(200)}` },
];

/** Each round is named twice: once for each of its messages. */
export const namesIn = (text: string): string[] => text.match(/\w+#\d+/g) ?? [];

export function listRounds({ messages }): string {
  const [transcript, earlier] = messages.at(-1).content.split("</transcript>");
  return [...namesIn(earlier), ...namesIn(transcript)].join(",");
}
