import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { PageChat, PageInput } from "../../src/server/page/protocol.js";
import { call } from "../api.js";
import { Choice, Empty } from "../components/controls.js";
import { LongText, Message } from "../components/message.js";
import { Meter } from "../components/meter.js";
import { VirtualList } from "../components/virtual-list.js";
import { explain } from "../failures/explain.js";
import { number, texts } from "../texts/index.js";
import { useRequest } from "../use-request.js";
import { isCleared } from "../why/cleared.js";
import { WarningNote } from "../why/warning.js";
import { liveTexts } from "./texts.js";

function accountOf(report: NonNullable<PageChat["report"]>): string {
  const { tokensBefore, tokensAfter, summarizedMessages, clearedMessages } = report;
  const t = liveTexts.value;
  const messages = (count: number): string => texts.value.messageCount(number(count));
  const changes = [
    ...(summarizedMessages ? [t.sentSummary(messages(summarizedMessages))] : []),
    ...(clearedMessages ? [t.sentCleared(messages(clearedMessages))] : []),
  ];
  if (changes.length === 0 && tokensAfter >= tokensBefore) return t.sentWhole;
  return `${t.size(number(tokensBefore))} ${changes.join(" ") || t.sentShortened}`;
}

/** What the app's model was last given, and why that is less than the app sent. */
export function LastRequest({ chat: { id, report, input, updatedAt, failure } }: { chat: PageChat }): VNode {
  const [t, own] = [texts.value, liveTexts.value];
  const [view, setView] = useState<"input" | "json">("input");
  const { value, error } = useRequest(
    async () => (input === "kept" ? call<PageInput>(`page/live/input?${new URLSearchParams({ id })}`) : undefined),
    [input, updatedAt],
  );
  const head = [
    <p key="account">{report ? accountOf(report) : own.noReport}</p>,
    ...(report?.warnings ?? []).map((warning) => <WarningNote key={warning.message} warning={warning} open />),
    ...(value || !report
      ? []
      : [<Empty key="none">{input === "kept" ? (error ? explain(error) : t.loading) : own.inputs[input]}</Empty>]),
  ];
  const rest = (view === "json" ? value?.exact : value?.lines) ?? [];

  function row(index: number): ComponentChildren {
    const at = index - head.length;
    if (at < 0) return head[index];
    const line = view === "input" && value?.lines[at];
    return line ? (
      <Message line={line} mark={report?.clearedMessages && isCleared(line) ? "cleared" : undefined} />
    ) : (
      <p class="json mono">
        <LongText text={JSON.stringify(rest[at], null, 2)} />
      </p>
    );
  }

  const views = { input: t.views.input, json: t.views.json };
  return (
    <section class="card pane received">
      <header class="row">
        <h2 class="grow">{own.lastRequest}</h2>
        {value && <Choice label={t.received} options={views} value={view} onChange={setView} />}
      </header>
      {failure && <p class="notice">{failure === "unfinished" ? own.unfinishedNote : own.failedNote(failure)}</p>}
      {/* A report that an earlier version stored has no budget. */}
      {report?.budget !== undefined && <Meter {...report} budget={report.budget} />}
      <VirtualList key={view} label={own.lastRequest} count={head.length + rest.length} row={row} />
    </section>
  );
}
