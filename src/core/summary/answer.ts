import { stemsOf } from "../facts/words.js";
import { withoutOpenSentence } from "../messages/sentences.js";
import { withoutThinking } from "../messages/user-words.js";
import type { ModelAnswer } from "../state/model.js";
import { type Form, readForm } from "./form.js";
import { withoutLoops } from "./loops.js";
import { isRefusal, type Sources } from "./refusal.js";
import { FIRST_PERSON, withoutQuotes } from "./voice.js";

export interface CheckedAnswer {
  text: string;
  /** Absent unless it has the tags. */
  form: Form | undefined;
  /** Why it cannot be used, if so. */
  fault: Fault | undefined;
}

export interface Fault {
  /** More room may mend one that was cut off. One that was refused may be the fault of a single message. */
  kind: "cut-off" | "refused" | "unusable";
  reason: string;
}

export interface Expected {
  /** Whether the model was asked for the form, and whether it has used it before in this conversation. */
  isForm?: boolean;
  usesForm?: boolean;
  /** Given for the summary of a conversation, which is checked against them. */
  sources?: Sources;
}

/** Any other finish, such as "error" or "abort", may have broken the answer off. A function need not give one. */
const NORMAL_FINISH = /^(|(finish_reason_)?stop|end_?turn|stop_?sequence|eos(_token)?|completed?)$/i;
const OUTPUT_CAP = /^(length|max_?(output_?)?tokens)$/i;
const FILTERED = /filter|refusal|safety|guardrail|prohibited|blocklist|recitation|spii/i;

/** The tags and tokens in which models write calls. DeepSeek's have full-width bars, and "▁" for a space. */
const CALL_MARKUP = [
  /<\/?([\w:]*[_:])?(tool_calls?|tool_use|function_calls?|invoke)\b|<function=|\[TOOL_CALLS\]|```tool_code|\bto=functions\./i,
  /<\/?[|｜](tool|python_tag|DSML|channel|call|im_start|start)/i,
  /^\s*(```(json)?\s*)?\[?\s*\{\s*"(tool_calls|function_call|type"\s*:\s*"(function|function_call|tool_use)|name"\s*:\s*"[^"]*"\s*,\s*"(arguments|parameters|input))"/i,
];
/** A chat about code may be about those tags, and its summary names them between backticks. */
const INLINE_CODE = /(?<!`)`[^`\n]+`(?!`)/g;
const OUR_TOOL_LINE = /^(\[\d+\] )?(Assistant called \S+( \[call \d+\])?: [{[]|Tool result \()/m;
const OUR_NUMBERED_LINE = /^\[\d+\] (User|Assistant)\b/m;
const OUR_SPEAKER_LINE = /^(User|Assistant)(?: \([^)\n]*\))?: (.*)/gm;
/** A model may think in any tag. What follows it is the answer. */
const OPENING_BLOCK = /^\s*[<[](?!summary|notes|drop|tool|function)([\w:|-]+)[>\]][\s\S]*?[<[]\/\1[>\]]\s*(?=\S)/i;
const REMARK_WORDS = 5;
const HEADING = /^(?:#+ .*|\*\*.*\*\*:?|[^:\n]*:) *$/m;

/** Takes the summary out of an answer: no reasoning, none of our own delimiters, and no loops. */
export function checkAnswer({ text: raw, finishReason }: ModelAnswer, { isForm, sources }: Expected): CheckedAnswer {
  const whole = raw.replace(/\p{Surrogate}/gu, "");
  // Tags that a model only thought about are not its answer, unless it never ended its thinking.
  const answer = withoutThinking(whole.replace(/^[\s\S]*<\/(think|thinking|reasoning)>/i, "")).replace(
    OPENING_BLOCK,
    (block) => (readForm(whole.slice(block.length)) || !readForm(block) ? "" : block),
  );
  const form = isForm ? readForm(answer) : undefined;
  const plain = answer.replace(/<(think|thinking|reasoning)>[\s\S]*$/i, "").replace(/<\/?(transcript|summary)>/gi, "");
  const finish = String(finishReason ?? "");
  const isCapped = OUTPUT_CAP.test(finish);
  const spoken = form ? summaryIn(form, isCapped, sources) : plain;
  const text = withoutLoops(spoken).trim();
  // A model that loops had said all that it had to, and more room would only give more of the same.
  const looped = text.length <= spoken.trim().length * 0.9;
  const fault = faultOf(text, looped && isCapped ? "" : finish, sources, Boolean(form?.notes.length));
  if (form && !text) return { text: sources?.lastSummary ?? "", form, fault };
  return { text: looped && isCapped ? withoutOpenSentence(text) || text : text, form, fault };
}

/** Good notes may come with half a summary, a refusal, or a word such as "unchanged". The last summary then holds. */
function summaryIn({ summary = "", notes, isOpen }: Form, isCapped: boolean, sources: Sources | undefined): string {
  const last = sources?.lastSummary ?? "";
  const lastStems = stemsOf(last);
  const isRemark =
    summary.split(" ").length <= REMARK_WORDS &&
    summary.length * 2 < last.length &&
    ![...stemsOf(summary)].some((stem) => lastStems.has(stem));
  return notes.length > 0 && ((isOpen && isCapped) || isRemark || isRefusal(summary, sources)) ? "" : summary;
}

function faultOf(text: string, finish: string, sources: Sources | undefined, hasNotes: boolean): Fault | undefined {
  const unusable = (reason: string): Fault => ({ kind: "unusable", reason });
  const refused: Fault = { kind: "refused", reason: "it refused to summarize." };
  if (FILTERED.test(finish)) return refused;
  const prose = text.replace(INLINE_CODE, "");
  if (/tool|function/i.test(finish) || CALL_MARKUP.some((markup) => markup.test(prose))) {
    return unusable("it called a tool instead of summarizing.");
  }
  if (sources && carriesOnTranscript(text))
    return unusable("it carried on the conversation instead of summarizing it.");
  if (!hasNotes && !/[\p{L}\p{N}]/u.test(text)) return { kind: "cut-off", reason: "it returned no text." };
  if (OUTPUT_CAP.test(finish)) {
    return { kind: "cut-off", reason: "it stopped at its output cap. Raise the cap, or turn its reasoning down." };
  }
  if (!NORMAL_FINISH.test(finish))
    return unusable(`it broke off, with the reason ${JSON.stringify(finish.slice(0, 60))}.`);
  return !hasNotes && isRefusal(text, sources) ? refused : undefined;
}

/** A summary may have a line for each speaker under each heading. More turns, numbered ones or an "I" make a chat. */
function carriesOnTranscript(text: string): boolean {
  if (/^Assistant: |^User: .*$/.test(text) || OUR_TOOL_LINE.test(text) || OUR_NUMBERED_LINE.test(text)) return true;
  return text.split(HEADING).some((section) => {
    const lines = Array.from(section.matchAll(OUR_SPEAKER_LINE), ([, speaker, said = ""]) => ({ speaker, said }));
    const turns = lines.filter(({ speaker }, at) => speaker !== lines[at - 1]?.speaker);
    const replies = lines.filter(({ speaker }) => speaker === "Assistant");
    return turns.length > 2 || replies.some(({ said }) => FIRST_PERSON.test(withoutQuotes(said)));
  });
}
