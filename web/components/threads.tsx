import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { deleteThread, exportThread } from "../actions.js";
import { BriefDialog } from "../brief/dialog.js";
import { briefTexts } from "../brief/texts.js";
import { RecordDialog } from "../record/dialog.js";
import { recordTexts } from "../record/texts.js";
import { scene } from "../scene.js";
import { SearchDialog } from "../search/dialog.js";
import { texts } from "../texts/index.js";
import { Dialog } from "./controls.js";

export function ThreadActions({ thread }: { thread: string }): VNode {
  const t = texts.value;
  const [dialog, setDialog] = useState<"search" | "record" | "brief" | "delete">();
  const close = (): void => setDialog(undefined);
  function run(): void {
    close();
    void deleteThread(thread);
  }
  return (
    <>
      <button type="button" onClick={() => setDialog("search")}>
        {t.search}
      </button>
      {scene.value?.kind === "chat" && (
        <>
          <button type="button" onClick={() => setDialog("record")}>
            {recordTexts.value.record}
          </button>
          <button type="button" onClick={() => setDialog("brief")}>
            {briefTexts.value.brief}
          </button>
        </>
      )}
      <button type="button" onClick={() => exportThread(thread)}>
        {t.export}
      </button>
      <button type="button" class="danger" onClick={() => setDialog("delete")}>
        {t.delete}
      </button>
      {dialog === "search" && <SearchDialog lines={scene.value?.lines ?? []} onClose={close} />}
      {dialog === "record" && <RecordDialog thread={thread} onClose={close} />}
      {dialog === "brief" && <BriefDialog thread={thread} onClose={close} />}
      {dialog === "delete" && (
        <Dialog title={t.deleteTitle} onClose={close} submit={{ label: t.delete, danger: true, run }}>
          <p class="mono">{thread}</p>
          <p>{t.deleteBody}</p>
        </Dialog>
      )}
    </>
  );
}
