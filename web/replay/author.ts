import type { Scene } from "../scene.js";
import { number, texts } from "../texts/index.js";
import { replayTexts } from "./texts.js";

/** Says who wrote the summaries of these turns. It is empty when there are none. */
export function authorLine({ turns }: Scene): string {
  const t = replayTexts.value;
  const counts = new Map<string, { all: number; picked: number }>();
  const failed = new Set<string>();
  let source: string | undefined;
  for (const { record, summarized, warnings, author = texts.value.extractive } of turns) {
    source = record ? record.source : source;
    if (warnings.some(({ code }) => code === "model_failed")) failed.add(author);
    if (!summarized) continue;
    const { all, picked } = counts.get(author) ?? { all: 0, picked: 0 };
    counts.set(author, { all: all + 1, picked: picked + Number(source === "stand-in") });
  }
  return [...counts]
    .map(([model, { all, picked }]) => {
      if (picked === 0) return t.writtenBy(model);
      if (picked < all) return t.someWritten(model, number(picked), number(all));
      return failed.has(model) ? t.noneWritten(model) : t.paused(model);
    })
    .join(" · ");
}
