import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { sliceWhole } from "../../src/core/messages/clip.js";
import type { Line } from "../../src/server/page/protocol.js";
import type { Sought } from "../scene.js";
import { number, texts } from "../texts/index.js";

interface TextProps {
  text: string;
  /** Folds sooner. */
  brief?: boolean;
  found?: Sought | undefined;
}

function placeOf({ text: hit, lead = "" }: Sought, text: string): number {
  const led = text.indexOf(lead + hit);
  return led < 0 ? text.indexOf(hit) : led + lead.length;
}

/** Laying out megabytes of text would freeze the page, so a long one shows only its start, or what is around a hit. */
export function LongText({ text: given, brief, found }: TextProps): VNode {
  const [opened, open] = useState("");
  // The search reads a text in this form.
  const text = found && !given.includes(found.text) ? given.normalize("NFC") : given;
  const at = found?.text ? placeOf(found, text) : -1;
  const [start, end] = found && at >= 0 ? [at, at + found.text.length] : [0, 0];
  const shown = brief ? 100 : 2000;
  const isWhole = text.length <= 2 * shown || opened === given;
  const [from, to] = isWhole ? [0, text.length] : [Math.max(0, start - shown), end + shown];
  return (
    <>
      {from > 0 && "…"}
      {sliceWhole(text, from, start)}
      {at >= 0 && <mark>{text.slice(start, end)}</mark>}
      {to < text.length ? `${sliceWhole(text, end, to).trimEnd()}…` : text.slice(end)}
      {(from > 0 || to < text.length) && (
        <>
          {" "}
          <button type="button" class="link" onClick={() => open(given)}>
            {texts.value.showAll}
          </button>
        </>
      )}
    </>
  );
}

export function Tokens({ count }: { count: number }): VNode {
  return <span class="tokens">{number(count)} tokens</span>;
}

interface Props {
  line: Line;
  mark?: "summarized" | "replaced" | "cleared" | "recalled" | "later" | undefined;
  found?: Sought | undefined;
}

export function Message({ line, mark, found }: Props): VNode {
  const t = texts.value;
  return (
    <article class={`message ${line.role} ${mark ?? ""}`} aria-current={Boolean(found)}>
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
          <LongText text={part.text} brief={line.role === "system"} found={found} />
        </p>
      ))}
    </article>
  );
}
