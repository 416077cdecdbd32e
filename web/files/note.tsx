import type { VNode } from "preact";
import { ConversationSelect } from "./conversation-select.js";
import { play, settling } from "./open.js";
import type { OpenedFile } from "./opened.js";
import { fileTexts, problemText } from "./texts.js";

/** How the file was read: its app, its encoding, and what was left out or is in doubt. */
export function remarksOf({ read: { app, encoding, notices } }: OpenedFile): string[] {
  const t = fileTexts.value;
  return [
    ...(app ? [`${t.exportOf(app)}.`] : []),
    ...(encoding ? [t.readAs(encoding)] : []),
    ...notices.map(problemText),
  ];
}

/** What a replay's heading says of its file, and the ways to its other conversations and back to its screen. */
export function FileNote({ file }: { file: OpenedFile }): VNode {
  const remarks = remarksOf(file);
  function reopen(): void {
    settling.value = file;
  }
  return (
    <div class="file-note row wrap">
      <ConversationSelect class="row" opened={file} onChange={play} />
      <button type="button" class="link" onClick={reopen}>
        {fileTexts.value.change}
      </button>
      {remarks.length > 0 && <small>{remarks.join(" ")}</small>}
    </div>
  );
}
