import type { VNode } from "preact";
import { useState } from "preact/hooks";
import {
  EVERYONE_ELSE,
  GIVEN_ROLES,
  type GivenRole,
  INTERNAL_NOTE,
  NO_SPEAKER,
} from "../../src/tools/files/common/conversation.js";
import { fold } from "../../src/tools/files/common/names.js";
import type { Speaker } from "../../src/tools/files/common/speakers.js";
import { number, texts } from "../texts/index.js";
import { choose } from "./open.js";
import type { OpenedFile } from "./opened.js";
import { Select } from "./select.js";
import { fileTexts } from "./texts.js";

const SEARCH_FROM = 12;
const MOST_SHOWN = 200;

export function Speakers({ opened: { options, read } }: { opened: OpenedFile }): VNode | null {
  const t = fileTexts.value;
  const [search, setSearch] = useState("");
  const { speakers } = read;
  if (speakers.length === 0) return null;
  const given = new Map(Object.entries(options.roles ?? {}));

  function give(name: string, role: string | undefined): void {
    if (role) given.set(name, role as GivenRole);
    else given.delete(name);
    choose({ roles: Object.fromEntries(given) });
  }

  function row({ name, role, mayBeText, messages, sample }: Speaker): VNode {
    const value = given.get(name) ?? role;
    const roles = GIVEN_ROLES.filter((one) => one !== "text" || mayBeText);
    return (
      <Select
        key={name}
        class="speaker"
        label={name === NO_SPEAKER ? t.noSpeaker : name === INTERNAL_NOTE ? t.internalNote : name}
        options={[[undefined, t.choose], ...roles.map((one): [string, string] => [one, t.roles[one]])]}
        value={value}
        invalid={!value}
        onChange={(chosen) => give(name, chosen)}
      >
        <small>
          {texts.value.messageCount(number(messages))} · {sample}
        </small>
      </Select>
    );
  }

  const searchable = speakers.length >= SEARCH_FROM;
  const found = searchable ? speakers.filter(({ name }) => fold(name).includes(fold(search))) : speakers;
  return (
    <section class="stack" aria-label={t.speakersTitle}>
      <div class="row wrap">
        <h3 class="grow">{t.speakersTitle}</h3>
        {searchable && (
          <input
            type="search"
            aria-label={t.findSpeaker}
            placeholder={t.findSpeaker}
            onInput={({ currentTarget }) => setSearch(currentTarget.value)}
            onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          />
        )}
      </div>
      {(given.has(EVERYONE_ELSE) || speakers.some(({ isOther }) => isOther)) && (
        <label class="row others">
          <input
            type="checkbox"
            checked={given.has(EVERYONE_ELSE)}
            onChange={({ currentTarget }) => give(EVERYONE_ELSE, currentTarget.checked ? "user" : undefined)}
          />
          {t.othersAreCustomers}
        </label>
      )}
      <div class="speakers card">
        {found.slice(0, MOST_SHOWN).map(row)}
        {found.length > MOST_SHOWN && <small>{t.moreSpeakers(number(found.length - MOST_SHOWN))}</small>}
        {found.length === 0 && <small>{texts.value.noMatches}</small>}
      </div>
    </section>
  );
}
