import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { sliceWhole } from "../../src/messages/clip.js";
import type { Line } from "../../src/server/page/protocol.js";
import { number, texts } from "../texts/index.js";

/** Laying out megabytes of text would freeze the page, so a long one opens folded. A `brief` one does so sooner. */
export function LongText({ text, brief }: { text: string; brief?: boolean }): VNode {
  const [opened, open] = useState("");
  const shown = brief ? 100 : 2000;
  if (text.length <= 2 * shown || opened === text) return <>{text}</>;
  return (
    <>
      {sliceWhole(text, 0, shown).trimEnd()}…{" "}
      <button type="button" class="link" onClick={() => open(text)}>
        {texts.value.showAll}
      </button>
    </>
  );
}

export function Tokens({ count }: { count: number }): VNode {
  return <span class="tokens">{number(count)} tokens</span>;
}

interface Props {
  line: Line;
  mark?: "summarized" | "replaced" | "cleared" | "recalled" | "later" | undefined;
  found?: boolean;
}

export function Message({ line, mark, found }: Props): VNode {
  const t = texts.value;
  return (
    <article class={`message ${line.role} ${mark ?? ""}`} aria-current={found}>
      <header>
        <b>{t.roles[line.role]}</b>
        {line.position !== undefined && <span>#{line.position}</span>}
        {mark && <span class="badge">{t[mark]}</span>}
        {line.tokens > 0 && <Tokens count={line.tokens} />}
      </header>
      {line.parts.map((part, index) => (
        <p key={index} class={part.type === "text" ? "" : "mono"} dir="auto">
          {part.type !== "text" && part.type !== "result" && (
            <b>{part.type === "call" ? part.name : `[${part.type === "media" ? part.kind : part.type}]`} </b>
          )}
          <LongText text={part.text} brief={line.role === "system"} />
        </p>
      ))}
    </article>
  );
}
