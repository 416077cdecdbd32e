import type { Scene } from "../scene.js";
import { number, texts } from "../texts/index.js";
import { replayTexts } from "./texts.js";

/** Says who wrote the summaries of these turns. It is empty when there are none. */
export function authorLine({ turns, author }: Scene): string {
  const t = replayTexts.value;
  let source: string | undefined;
  const sources = turns.flatMap(({ record, summarized }) => {
    source = record ? record.source : source;
    return summarized ? [source] : [];
  });
  const failed = sources.filter((one) => one === "stand-in").length;
  const model = author ?? texts.value.extractive;
  if (sources.length === 0) return "";
  if (failed === 0) return t.writtenBy(model);
  return failed === sources.length
    ? t.noneWritten(model)
    : t.someWritten(model, number(failed), number(sources.length));
}
