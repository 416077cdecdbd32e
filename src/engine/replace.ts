import type { Format } from "../messages/formats/format.js";
import type { Item } from "../messages/item.js";
import { dropBoundThinking } from "../messages/thinking.js";
import { type Checkpoint, summaryOf } from "../state/checkpoint.js";
import { writeRecord } from "../state/record.js";
import { assemble } from "./assemble.js";
import { formatFor } from "./compose.js";
import type { Engine } from "./engine.js";

interface Replacement {
  checkpoint: Checkpoint;
  system: Item[];
  items: Item[];
  format?: Format | undefined;
  role: "user" | "system";
  cacheMark?: object | undefined;
}

/** The history that `outputMessagesKey: "messages"` leaves. Unlike the model's input, nothing in it is shortened. */
export async function replacedHistory(replacement: Replacement, { settings, counter }: Engine): Promise<object[]> {
  const { checkpoint, system, role, cacheMark } = replacement;
  const format = await formatFor([...system, ...replacement.items], replacement.format);
  const record = writeRecord(settings.finalPrompt, {
    summary: summaryOf(checkpoint.digest),
    facts: checkpoint.view.facts,
    asSent: checkpoint.view.asSent,
  });
  const items = dropBoundThinking(replacement.items, settings.keepThinking ? 0 : checkpoint.view.fixedAt, counter);
  return assemble({ system, record, role, items, format, cacheMark }, counter).map(({ message }) => message);
}
