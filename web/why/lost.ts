import type { TracedValue } from "../../src/tools/replay/values.js";
import type { Scene } from "../scene.js";
import { clearedAt } from "./cleared.js";
import { whyTexts } from "./texts.js";

/** Why the model stopped seeing a value, as far as the turn at which it did can tell. */
export function whyLost(scene: Scene, { message, lostAt = 0 }: TracedValue): string | undefined {
  const { turns, lines, settings } = scene;
  const turn = turns[lostAt - 1];
  if (!turn) return undefined;
  const t = whyTexts.value.lost;
  const warns = (code: string): boolean => turn.warnings.some((warning) => warning.code === code);
  const system = lines.findIndex(({ role }) => role !== "system");
  const position = lines[message]?.position ?? message;
  if (clearedAt(scene, lostAt).has(position)) return settings?.recall ? `${t.cleared} ${t.readable}` : t.cleared;
  const isSummarized = position < system + turn.summarizedMessages;
  if (!isSummarized) return warns("message_shortened") ? t.shortened : undefined;
  if (!settings?.facts) return t.factsOff;
  return warns("facts_omitted") ? t.noRoom : t.notChosen;
}
