import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Line } from "../../src/server/page/protocol.js";
import { Dialog, Empty } from "../components/controls.js";
import { sought } from "../scene.js";
import { number, texts } from "../texts/index.js";
import { searchOf } from "./find.js";

const PAGE = 50;

function textOf({ parts }: Line): string {
  return parts.map((part) => (part.type === "call" ? `${part.name} ${part.text}` : part.text)).join("\n");
}

export function SearchDialog({ lines, onClose }: { lines: Line[]; onClose(): void }): VNode {
  const t = texts.value;
  const [{ query, limit }, setQuery] = useState({ query: "", limit: PAGE });
  const search = useMemo(() => searchOf(lines.map(textOf)), [lines]);
  const matches = useMemo(() => search(query), [search, query]);
  function go(position: number, [lead = "", text = ""]: string[]): void {
    onClose();
    sought.value = { position, text, lead: lead.replace(/^…/, "") };
  }
  return (
    <Dialog title={t.searchTitle} onClose={onClose}>
      <input
        type="search"
        aria-label={t.searchTitle}
        onInput={({ currentTarget }) => setQuery({ query: currentTarget.value.trim(), limit: PAGE })}
      />
      <small aria-live="polite">{query ? t.messageCount(number(matches.length)) : t.searchHint}</small>
      <div class="items results">
        {query && matches.length === 0 && <Empty>{t.noMatches}</Empty>}
        {matches.slice(0, limit).map(({ index, pieces }) => {
          const { position = index, role = "user" } = lines[index] ?? {};
          return (
            <button key={index} type="button" onClick={() => go(position, pieces)}>
              <small>
                #{position} {t.roles[role]}
              </small>
              <span dir="auto">{pieces.map((piece, at) => (at % 2 ? <mark key={at}>{piece}</mark> : piece))}</span>
            </button>
          );
        })}
        {matches.length > limit && (
          <button type="button" class="link" onClick={() => setQuery({ query, limit: limit + PAGE })}>
            {t.more}
          </button>
        )}
      </div>
    </Dialog>
  );
}
