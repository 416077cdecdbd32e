import type { VNode } from "preact";
import { type Column, DATE_ORDERS, type ReadOptions } from "../../src/tools/files/common/conversation.js";
import { texts } from "../texts/index.js";
import { choose } from "./open.js";
import type { OpenedFile } from "./opened.js";
import { Select } from "./select.js";
import { fileTexts } from "./texts.js";

type Options = [string | undefined, string][];

const ENCODINGS = `utf-8 windows-1252 macintosh windows-1250 windows-1251 windows-1253 windows-1254 windows-1255
  windows-1256 shift_jis gb18030 big5 euc-kr utf-16le`.split(/\s+/);

interface SettingProps {
  opened: OpenedFile;
  name: Exclude<keyof ReadOptions, "name" | "roles">;
  label: string;
  options: Options;
}

function Setting({ opened: { options: given, read }, name, label, options }: SettingProps): VNode {
  const value = given[name] ?? read.columns[name as Column];
  const invalid = read.problem?.setting === name;
  return <Select {...{ label, options, value, invalid }} onChange={(chosen) => choose({ [name]: chosen })} />;
}

export function Columns({ opened }: { opened: OpenedFile }): VNode | null {
  const t = fileTexts.value;
  const headings = [...new Set(opened.read.headings)].filter(Boolean).map((one): Options[number] => [one, one]);
  if (headings.length === 0) return null;
  const others: Record<Column, Options> = {
    roleColumn: [[undefined, t.choose]],
    textColumn: [[undefined, t.choose]],
    conversationColumn: [
      [undefined, t.automatic],
      ["", t.none],
    ],
    timeColumn: [
      [undefined, t.automatic],
      ["", t.none],
    ],
  };
  return (
    <section class="stack" aria-label={t.columnsTitle}>
      <h3>{t.columnsTitle}</h3>
      <div class="settings">
        {(Object.keys(others) as Column[]).map((name) => (
          <Setting
            key={name}
            opened={opened}
            name={name}
            label={t.columns[name]}
            options={[...others[name], ...headings]}
          />
        ))}
      </div>
    </section>
  );
}

/** A setting that is in question, or was chosen, is `shown` above the speakers. The others are folded away below. */
export function OtherOptions({ opened, shown }: { opened: OpenedFile; shown?: boolean }): VNode | null {
  const t = fileTexts.value;
  const { options, read } = opened;
  const separators: Options = [
    [",", ","],
    [";", ";"],
    ["tab", t.tab],
    ["|", "|"],
  ];
  const settings: Omit<SettingProps, "opened">[] = [
    { name: "dateOrder", label: t.dateOrder, options: DATE_ORDERS.map((order) => [order, t.dateOrders[order]]) },
    { name: "encoding", label: t.encoding, options: ENCODINGS.map((label) => [label, label]) },
    ...(read.app ? [] : [{ name: "delimiter", label: t.delimiter, options: separators } as const]),
  ];
  const asked = [read.problem, ...read.notices].map((problem) => problem?.setting);
  const isShown = ({ name }: Pick<SettingProps, "name">): boolean =>
    asked.includes(name) || name in options || (name === "encoding" && read.encoding !== undefined);
  const own = settings.filter((setting) => isShown(setting) === Boolean(shown));
  if (own.length === 0) return null;
  const fields = (
    <div class="settings">
      {own.map((setting) => (
        <Setting
          key={setting.name}
          {...setting}
          opened={opened}
          options={[[undefined, asked.includes(setting.name) ? t.choose : t.automatic], ...setting.options]}
        />
      ))}
    </div>
  );
  if (shown) return fields;
  return (
    <details>
      <summary>{texts.value.advanced}</summary>
      {fields}
    </details>
  );
}
