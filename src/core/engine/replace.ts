import type { Format } from "../messages/formats/format.js";
import { dropBoundThinking } from "../messages/thinking.js";
import { type Checkpoint, type Digest, hasBacklog, summaryOf } from "../state/checkpoint.js";
import { writeRecord } from "../state/record.js";
import type { Settings } from "../state/settings.js";
import { assemble, type Parts } from "./assemble.js";
import { formatFor } from "./compose.js";
import type { Engine } from "./engine.js";

interface Replacement extends Omit<Parts, "record" | "format"> {
  checkpoint: Checkpoint;
  format?: Format | undefined;
}

/** History is replaced only once the model has read all that would go. */
export function deletes(digest: Digest | undefined, { outputMessagesKey }: Settings): boolean {
  return outputMessagesKey === "messages" && !!digest?.messages && !hasBacklog(digest);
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
