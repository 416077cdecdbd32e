import { type Attributes, SpanKind } from "@opentelemetry/api";
import { inSpan } from "../base/span.js";
import type { Report } from "../state/report.js";

interface Traced {
  /** A chat's id, which is known only once it has been found. */
  id?: string;
  report: Report;
}

/** One `prepare` as a span. It holds counts and codes, and no text. The summary calls are its children. */
export function tracePrepare<Value extends Traced>(
  threadId: string | undefined,
  work: () => Promise<Value>,
): Promise<Value> {
  const attributes = { "gen_ai.operation.name": "prepare_context", "gen_ai.conversation.id": threadId };
  return inSpan<Value>("summarizer.prepare", { kind: SpanKind.INTERNAL, attributes, describe }, work);
}

function describe({ id, report }: Traced): Attributes {
  return {
    "gen_ai.conversation.id": id,
    "summarizer.tokens_before": report.tokensBefore,
    "summarizer.tokens_after": report.tokensAfter,
    "summarizer.summarized": report.summarized,
    "summarizer.summarized_messages": report.summarizedMessages,
    "summarizer.waited": report.waited,
    "summarizer.warnings": report.warnings.map(({ code }) => code),
  };
}
