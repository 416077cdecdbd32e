import { chartSvg, type Series } from "./chart.js";
import type { Comparison, Played, Run } from "./compare.js";
import { lossLines, methodLines, verdictLines } from "./findings.js";
import { escapeMarkup, times } from "./format.js";
import { STYLE } from "./html-style.js";
import {
  budgetTable,
  CACHES,
  commonCaches,
  conversationTable,
  keptShare,
  nameOf,
  number,
  plural,
  savedShare,
  type Table,
} from "./tables.js";
import type { SummaryStep } from "./totals.js";

interface Heading {
  name: string;
  model: string;
  notices: string[];
}

/** Text that is already markup. Anything else that goes into `html` is escaped. */
interface Markup {
  markup: string;
}
type Content = string | Markup | false | Content[];

function html(strings: TemplateStringsArray, ...contents: Content[]): Markup {
  const write = (content: Content = ""): string => {
    if (Array.isArray(content)) return content.map((part) => write(part)).join("");
    return typeof content === "object" ? content.markup : escapeMarkup(content || "");
  };
  return { markup: strings.map((string, at) => string + write(contents[at])).join("") };
}

/** A page that needs nothing else: it has no script, and its policy forbids any request. */
export function htmlReport(comparison: Comparison, { name, model, notices }: Heading): string {
  const { budgets, conversations } = comparison;
  const several = conversations.length > 1;
  const messages = conversations.reduce((sum, played) => sum + played.messages, 0);
  const cards = budgets.map((figures) => {
    const costs = commonCaches(comparison).map(
      (cache) => html`<div><b>${times(figures.cost.ratio[cache] ?? 0)}</b><br><small>${CACHES[cache]}</small></div>`,
    );
    const body =
      figures.conversations > 0
        ? html`<p>Cost against the whole history</p><div class="costs">${costs}</div>
<p>${savedShare(figures)} of tokens saved, net</p><p>${keptShare(figures)} ids, dates and amounts in the last input</p>`
        : html`<b>Not played</b><p>The reason is below.</p>`;
    const played = several && ` · ${number(figures.conversations)} of ${number(conversations.length)} played`;
    return html`<div class="card"><p><small>Max Tokens ${number(figures.maxTokens)}${played}</small></p>${body}</div>`;
  });
  const each = conversations.map((played, at) =>
    several
      ? html`<details><summary>${nameOf(played, at)} <small>${plural(played.messages, "message")}</small></summary>
${chart(played)}${played.runs.map((run) => html`<details><summary>${titleOf(run)}</summary>${describe(run)}</details>`)}</details>`
      : played.runs.map((run) => run.totals !== undefined && section(titleOf(run), describe(run))),
  );
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Replay of ${name}</title><style>${{ markup: STYLE }}</style></head>
<body><header><h1>Replay of ${name}</h1>
<p>${several && `${plural(conversations.length, "conversation")} · `}${plural(messages, "message")} · Model: ${model}</p></header>
<main><div class="cards">${cards}</div>
${section("Does it pay?", paragraphs([...verdictLines(comparison), ...lossLines(comparison)]))}
${!several && section("Tokens per turn", conversations.map(chart))}
${section("Totals", [table(budgetTable(comparison), "figures"), notices.map((text) => html`<p class="notice">${text}</p>`)])}
${several ? [section("By conversation", table(conversationTable(comparison), "figures")), section("Details", each)] : each}
</main><footer><p>A turn is one call to the agent's model. The tokens saved are net of the summary model's input and output.</p>
${paragraphs(methodLines(comparison))}
<p>Made by summarizer-node. This file quotes the conversation.</p></footer></body></html>
`.markup;
}

const titleOf = ({ maxTokens }: Run): string => `Max Tokens ${number(maxTokens)}`;
const paragraphs = (lines: string[]): Content => lines.map((line) => html`<p>${line}</p>`);
const section = (title: string, body: Content): Markup => html`<section><h2>${title}</h2>${body}</section>`;

function table([header = [], ...rows]: Table, kind = "words"): Markup {
  const body = rows.map(
    ([first = "", ...rest]) =>
      html`<tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>`,
  );
  const head = header.map((cell) => html`<th scope="col">${cell}</th>`);
  return html`<div class="scroll" tabindex="0"><table class="${kind}"><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

function chart({ runs }: Played): Content {
  const whole = runs.find(({ turns }) => turns)?.turns?.map(({ tokensBefore }) => tokensBefore);
  if (!whole) return false;
  const series: Series[] = [{ label: "Whole history", tokens: whole, baseline: true }];
  for (const run of runs) {
    if (run.error) continue;
    const tokens = run.turns.map(({ tokensAfter }) => tokensAfter);
    const marks = run.totals.summaries.map(({ turn }) => turn);
    series.push({ label: titleOf(run), tokens, budget: run.turns.at(-1)?.budget, marks });
  }
  const ends = series.map(({ label, tokens }) => `${label}: ${number(tokens.at(-1) ?? 0)}`).join("; ");
  const description = `After ${plural(whole.length, "turn")}. ${ends}.`;
  const labels = {
    title: "Tokens per turn",
    description,
    turn: "Turn",
    tokens: "Tokens",
    budget: "Budget",
    summary: "Summary",
  };
  const draw = (width: number): Markup => ({ markup: chartSvg({ series, labels, width, height: 360 }) });
  return html`<div class="wide">${draw(900)}</div><div class="narrow">${draw(360)}</div>`;
}

function describe({ totals, error }: Run): Markup {
  if (!totals) return html`<p class="notice">${error.message}</p>`;
  const { kept, lost, summaries } = totals;
  const losses = lost.map(({ value, lostAt = 0, role, context }) => [value, number(lostAt), `${role}: ${context}`]);
  return html`<h3>${plural(kept.length, "value")} in the last input</h3>
<div class="scroll">${kept.map(({ value, context }) => html`<code title="${context}">${value}</code> `)}</div>
<h3>${number(lost.length)} lost</h3>${lost.length > 0 && table([["Value", "Lost at turn", "First mention"], ...losses])}
<h3>${plural(summaries.length, "summary", "summaries")}</h3>
${summaries.map((step) => describeStep(step, step === summaries.at(-1)))}`;
}

function describeStep(step: SummaryStep, open: boolean): Markup {
  const { turn, summarizedMessages, source, summary, factsText, added, dropped } = step;
  const changes = (kind: keyof typeof added): Content => {
    const gone = dropped[kind].map((line) => html`<li class="dropped">${line}</li>`);
    const lines = [...added[kind].map((line) => html`<li class="added">${line}</li>`), ...gone];
    const counts = `${added[kind].length} added, ${gone.length} dropped`;
    const title = kind === "facts" ? "Notes, quotes, rows and values" : "Sentences";
    return (
      lines.length > 0 && html`<details><summary>${title} <small>${counts}</small></summary><ul>${lines}</ul></details>`
    );
  };
  const standIn = source === "stand-in" && " · picked sentences stood in for the model";
  return html`<details${open && " open"}><summary>Turn ${number(turn)} <small>covers ${plural(summarizedMessages, "message")}${standIn}</small></summary>
<blockquote>${summary}${factsText && `\n\n${factsText}`}</blockquote>${changes("sentences")}${changes("facts")}</details>`;
}
