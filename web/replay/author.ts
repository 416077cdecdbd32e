import type { Scene } from "../scene.js";
import { number, texts } from "../texts/index.js";
import { replayTexts } from "./texts.js";

/** Says who wrote the summaries of these turns. It is empty when there are none. */
export function authorLine({ turns }: Scene): string {
  const t = replayTexts.value;
  const counts = new Map<string, { all: number; failed: number }>();
  let source: string | undefined;
  for (const { record, summarized, author = texts.value.extractive } of turns) {
    source = record ? record.source : source;
    if (!summarized) continue;
    const { all, failed } = counts.get(author) ?? { all: 0, failed: 0 };
    counts.set(author, { all: all + 1, failed: failed + Number(source === "stand-in") });
  }
  return [...counts]
    .map(([model, { all, failed }]) => {
      if (failed === 0) return t.writtenBy(model);
      return failed === all ? t.noneWritten(model) : t.someWritten(model, number(failed), number(all));
    })
    .join(" · ");
}
