import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { HEADINGS, linesOf } from "../../src/core/state/record.js";
import type { Line, PageTurn } from "../../src/server/page/protocol.js";
import { inputAt } from "../../src/tools/replay/input.js";
import { recordTexts } from "../record/texts.js";
import { type Scene, turn } from "../scene.js";
import { number, texts } from "../texts/index.js";
import { isCleared } from "../why/cleared.js";
import { WarningNote } from "../why/warning.js";
import { Summaries, Values } from "./changes.js";
import { Choice, Empty } from "./controls.js";
import { LongText, Message, Tokens } from "./message.js";
import { Meter } from "./meter.js";
import { VirtualList } from "./virtual-list.js";

type Section = keyof PageTurn["sections"];

export function Received({ scene }: { scene: Scene }): VNode {
  const t = texts.value;
  const [view, setView] = useState<keyof typeof t.views>("input");
  const now = turn.value;
  return (
    <section class="card pane received">
      <header class="row">
        <h2 class="grow">{now || !scene.stored ? t.received : t.storedSummary}</h2>
        {now && <Choice label={t.received} options={t.views} value={view} onChange={setView} />}
      </header>
      {!now && <Stored scene={scene} />}
      {now && (view === "input" || view === "json") && (
        <Input key={view} scene={scene} now={now} raw={view === "json"} />
      )}
      {now && view === "summaries" && <Summaries />}
      {now && view === "values" && <Values />}
    </section>
  );
}

function Block(props: { section: Section; tokens?: number; note?: string; children?: ComponentChildren }): VNode {
  return (
    <section class={`block ${props.section}`}>
      <header>
        <h3>{texts.value.sections[props.section]}</h3>
        <span>{props.note}</span>
        {props.tokens !== undefined && <Tokens count={props.tokens} />}
      </header>
      {props.children}
    </section>
  );
}

function paragraph(text: string, brief = false): VNode {
  return (
    <p dir="auto">
      <LongText text={text} brief={brief} />
    </p>
  );
}

/** The facts as they are sent, with those of earlier conversations set apart. */
function factParagraphs(factsText: string): ComponentChildren {
  const text = `\n\n${factsText}`;
  const earlier = HEADINGS.earlier + linesOf(text, "earlier").join("\n");
  const at = text.indexOf(earlier);
  const shown = (part: string) => part.trim() && <p dir="auto">{part.trim()}</p>;
  if (at < 0) return shown(factsText);
  return (
    <>
      {shown(text.slice(0, at))}
      <div class="earlier">
        <h4>{recordTexts.value.sections.earlier}</h4>
        {shown(earlier)}
      </div>
      {shown(text.slice(at + earlier.length))}
    </>
  );
}

function recordBlocks(record: Scene["stored"], tokens?: PageTurn["sections"]): VNode[] {
  if (!record) return [];
  const t = texts.value;
  const note = t.standsFor(t.messageCount(number(record.summarizedMessages)));
  const summary = (
    <Block section="summary" tokens={tokens?.summary} note={tokens ? `${note} · ${t.withPrompt}` : note}>
      {paragraph(record.summary)}
    </Block>
  );
  const facts = (
    <Block section="facts" tokens={tokens && tokens.facts + (record.summarizedMessages > 0 ? 0 : tokens.summary)}>
      {factParagraphs(record.factsText)}
    </Block>
  );
  // Pins are sent before there is a summary. A turn whose last pin has gone still finds the record of an earlier one.
  const hasFacts = record.facts.length > 0 && tokens?.facts !== 0;
  return [...(record.summarizedMessages > 0 ? [summary] : []), ...(hasFacts ? [facts] : [])];
}

function Stored({ scene: { stored, kind, lines, activity } }: { scene: Scene }): VNode {
  const t = texts.value;
  const opened = kind === "chat" && lines.length > 0 && !activity;
  const rows = [...recordBlocks(stored), <Empty key="note">{opened ? t.storedOnly : t.noInput}</Empty>];
  if (!stored) return <>{rows}</>;
  return <VirtualList label={t.received} count={rows.length} row={(index) => rows[index]} />;
}

function Input({ scene, now, raw }: { scene: Scene; now: PageTurn; raw: boolean }): VNode {
  const t = texts.value;
  const { messages, system, record } = inputAt(scene.recording.messages, scene.turns, now.turn);
  const top = useMemo(() => ({ index: 0, align: "start" as const }), [now]);
  const { sections, recalled, summarizedMessages, clearedMessages } = now;
  const cleared = clearedMessages ? t.clearedCount(t.messageCount(number(clearedMessages))) : undefined;

  const lines = now.input.flatMap((piece): Line[] | Line =>
    "from" in piece ? scene.lines.slice(piece.from, piece.to) : (scene.turns[piece.turn - 1]?.lines[piece.slot] ?? []),
  );
  const prompts = lines.splice(
    0,
    Math.max(
      0,
      lines.findIndex(({ role }) => role !== "system"),
    ),
  );
  const prompt = [system ?? [], prompts.flatMap(({ parts }) => parts.map(({ text }) => text))].flat().join("\n\n");
  const head = [
    ...now.warnings.map((warning) => <WarningNote key={warning.message} warning={warning} />),
    prompt && (
      <Block section="system" tokens={sections.system}>
        {paragraph(prompt, true)}
      </Block>
    ),
    ...recordBlocks(record && { ...record, summarizedMessages }, sections),
    recalled.length > 0 && (
      <Block section="recall" tokens={sections.recall}>
        {recalled.map(({ index, day, text }) => paragraph(`#${index} ${day ? `(${day}) ` : ""}${text}`))}
      </Block>
    ),
    <Block key="messages" section="messages" tokens={sections.messages} note={cleared} />,
  ].filter(Boolean);
  const rest = lines.filter(({ parts }) => parts.length > 0);
  const exact = [...(system === undefined ? [] : [{ system }]), ...messages];

  function row(index: number): ComponentChildren {
    if (raw) return <div class="json mono">{paragraph(JSON.stringify(exact[index], null, 2))}</div>;
    const line = rest[index - head.length];
    return line ? <Message line={line} mark={cleared && isCleared(line) ? "cleared" : undefined} /> : head[index];
  }

  return (
    <>
      <Meter {...now} />
      <VirtualList label={t.received} count={raw ? exact.length : head.length + rest.length} row={row} target={top} />
    </>
  );
}
