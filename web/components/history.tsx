import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Line } from "../../src/server/page/protocol.js";
import { Composer } from "../chat/composer.js";
import { chosenTurn, type Scene, sought, turn } from "../scene.js";
import { canChat } from "../settings.js";
import { number, texts } from "../texts/index.js";
import { clearedAt } from "../why/cleared.js";
import { Empty } from "./controls.js";
import { Message } from "./message.js";
import { VirtualList } from "./virtual-list.js";

const FOUND = { align: "center", reveal: true } as const;
const LATEST = { align: "end" } as const;

export function History({ scene }: { scene: Scene }): VNode {
  const t = texts.value;
  const { lines, reply, stored, kind, activity } = scene;
  const [now, found] = [turn.value, sought.value];
  const follows = kind === "chat" && chosenTurn.value === undefined;
  const end = follows || !now ? Number.POSITIVE_INFINITY : now.at;
  const system = lines.findIndex(({ role, position }, index) => role !== "system" || position !== index);
  const cut = system + ((now ?? stored)?.summarizedMessages ?? 0);
  const gone = scene.settings?.outputMessagesKey === "messages" ? "replaced" : "summarized";
  const closed = scene.foreign ? t.foreign : !canChat.value && t.noModel;
  const cleared = useMemo(() => clearedAt(scene, now?.turn ?? 0), [now]);
  const draft: Line[] = reply ? [{ role: "assistant", parts: [{ type: "text", text: reply }], tokens: 0 }] : [];

  const target = useMemo(() => {
    const last = found ? found.position : end - 1;
    const index = lines.findLastIndex(({ position = 0 }) => position <= last) + (follows && !found ? draft.length : 0);
    return { index, ...(found ? FOUND : LATEST) };
  }, [found, end, lines, reply, follows && activity]);

  function row(index: number): VNode | undefined {
    const line = lines[index] ?? draft[0];
    const position = line?.position ?? -1;
    const recalled = now?.recalled.some((passage) => passage.index === position);
    const summarized = position >= system && position < cut;
    const left = summarized ? gone : cleared.has(position) ? "cleared" : undefined;
    const mark = position >= end ? "later" : recalled ? "recalled" : left;
    return line && <Message line={line} mark={mark} found={position === found?.position ? found : undefined} />;
  }

  return (
    <section class="card pane history">
      <header class="row">
        <h2 class="grow">{t.history}</h2>
        {lines.length > 0 && <small>{t.messageCount(number(lines.length))}</small>}
      </header>
      {lines.length > 0 ? (
        <VirtualList label={t.history} count={lines.length + draft.length} row={row} target={target} />
      ) : (
        <Empty>{activity ? t.loading : kind === "chat" && t.noMessages}</Empty>
      )}
      {kind === "chat" && (closed ? <small class="composer">{closed}</small> : <Composer scene={scene} />)}
    </section>
  );
}
