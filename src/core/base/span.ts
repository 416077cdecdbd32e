import { type Attributes, type SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";

interface SpanOptions<Value> {
  kind: SpanKind;
  attributes: Attributes;
  /** The attributes that are known only afterwards. */
  describe(value: Value): Attributes;
}

/** Runs work in a span, if the host has set up OpenTelemetry. An error's message may quote a user, so only its kind is recorded. */
export function inSpan<Value>(
  name: string,
  { kind, attributes, describe }: SpanOptions<Value>,
  work: () => Promise<Value>,
): Promise<Value> {
  return trace.getTracer("summarizer-node").startActiveSpan(name, { kind, attributes }, async (span) => {
    try {
      const value = await work();
      if (span.isRecording()) span.setAttributes(describe(value));
      return value;
    } catch (error) {
      const { code, name: errorName = "_OTHER" } = Object(error);
      span.setAttribute("error.type", String(typeof code === "string" ? code : errorName));
      span.setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      span.end();
    }
  });
}
