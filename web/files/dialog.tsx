import type { VNode } from "preact";
import { Alert, Dialog } from "../components/controls.js";
import { explain } from "../failures/explain.js";
import { number, texts } from "../texts/index.js";
import { ConversationSelect } from "./conversation-select.js";
import { remarksOf } from "./note.js";
import { closeScreen, confirm, reading, settling } from "./open.js";
import type { OpenedFile } from "./opened.js";
import { Columns, OtherOptions } from "./options.js";
import { Speakers } from "./speakers.js";
import { fileTexts, problemText } from "./texts.js";

/** The one screen that settles a file. Each choice reads the file again. */
export function FileDialog(): VNode | null {
  const opened = settling.value;
  if (!opened) return null;
  const remarks = remarksOf(opened);
  const status = opened.failure ? undefined : statusOf(opened);
  return (
    <Dialog title={opened.file.name} onClose={closeScreen} submit={{ label: texts.value.replay, run }}>
      <div class="file-screen stack" aria-busy={reading.value}>
        <Columns opened={opened} />
        <OtherOptions opened={opened} shown />
        <Speakers opened={opened} />
        <ConversationSelect opened={opened} onChange={pick} />
        {remarks.length > 0 && (
          <div class="remarks">
            {remarks.map((remark) => (
              <small key={remark}>{remark}</small>
            ))}
          </div>
        )}
        <OtherOptions opened={opened} />
      </div>
      <p class={status ? "notice" : "file-settled"} role="status">
        {status}
      </p>
      {opened.failure && <Alert>{explain(opened.failure)}</Alert>}
    </Dialog>
  );
}

function pick(opened: OpenedFile): void {
  settling.value = opened;
}

async function run(): Promise<void> {
  if (!(await confirm())) document.querySelector<HTMLElement>(".file-screen [aria-invalid=true]")?.focus();
}

/** What keeps the file from being replayed, or would make its replay pointless. */
function statusOf({ read: { problem, speakers } }: OpenedFile): string | undefined {
  const t = fileTexts.value;
  const unknown = speakers.filter(({ role }) => !role).length;
  if (unknown > 0) return t.toSettle(number(unknown));
  if (problem) return problemText(problem);
  const lacks = (wanted: string): boolean => speakers.length > 1 && !speakers.some(({ role }) => role === wanted);
  return lacks("assistant") ? t.noAgent : lacks("user") ? t.noCustomer : undefined;
}
