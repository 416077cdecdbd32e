import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call, threadPath } from "../api.js";
import { Dialog, Empty } from "../components/controls.js";
import { explain } from "../failures/explain.js";
import { scene } from "../scene.js";
import { texts } from "../texts/index.js";
import { useRequest } from "../use-request.js";
import { RecordEditor, type ShownRecord } from "./editor.js";
import { recordTexts } from "./texts.js";

export function RecordDialog({ thread, onClose }: { thread: string; onClose(): void }): VNode {
  const path = threadPath(thread);
  const { value, error } = useRequest(() => call<ShownRecord>(path), [path]);
  const [corrected, setCorrected] = useState<ShownRecord>();
  const record = corrected ?? value;
  function show(now: ShownRecord): void {
    setCorrected(now);
    // Turns show what was sent at the time, and stay as they are.
    const open = scene.value;
    if (open?.kind === "chat" && open.turns.length === 0 && !open.activity)
      scene.value = { ...open, stored: { ...now, summary: now.summary ?? "" } };
  }
  return (
    <Dialog title={recordTexts.value.record} onClose={onClose}>
      {record ? (
        <RecordEditor record={record} path={path} onCorrected={show} />
      ) : (
        <Empty>{error ? explain(error) : texts.value.loading}</Empty>
      )}
    </Dialog>
  );
}
