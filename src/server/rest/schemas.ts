// The shapes that several routes share, and those of their answers.
import { z } from "zod";
import type { Brief } from "../../core/engine/brief.js";
import type { Correction } from "../../core/engine/correct.js";
import type { Report } from "../../core/state/report.js";
import { USER_HEADER } from "../http/headers.js";

export const count = z.int().min(0);
export const limit = z.coerce.number().int().min(1).max(1000);
const message = z.record(z.string(), z.unknown()).describe("An OpenAI or Anthropic message.");
export const messages = z.array(message);

const facts = z
  .array(z.string())
  .describe("What follows the summary, a line to an item: pins, notes, quotes, rows and values.");

const warnings = z.array(z.object({ code: z.string(), message: z.string() }));
export const user = z.string().optional().describe("The customer, by whom DELETE /v1/users/{id} erases it.");
export const userHeaders = z.object({
  [USER_HEADER]: z.string().optional().describe("The customer, if the body has no user."),
});

const passage = z.object({
  index: count,
  role: z.enum(["system", "user", "assistant", "tool"]),
  day: z.string().optional(),
  text: z.string(),
  whole: z.boolean(),
});

const report = z.object({
  tokensBefore: count,
  tokensAfter: count,
  budget: count,
  sections: z.object({ system: count, summary: count, facts: count, recall: count, messages: count }),
  summarized: z.boolean(),
  summary: z.string().optional(),
  summarySource: z.enum(["model", "extractive", "stand-in"]).optional(),
  summarizedMessages: count,
  clearedMessages: count.optional(),
  facts,
  record: z.string().optional(),
  recalled: z.array(passage),
  waited: z.boolean(),
  usage: z.object({ calls: count, inputTokens: count, outputTokens: count }),
  warnings,
} satisfies Record<keyof Report, z.ZodType>);

export const turn = z.strictObject({
  model: z.string().max(256).optional().describe("The upstream model that writes summaries, unless --model is set."),
  system: z.string().optional().describe("A system prompt that is sent beside the messages."),
  tools: z.array(z.unknown()).optional().describe("Tool definitions. They count toward --context-window."),
  replyTokens: count.optional(),
  compact: z.union([z.boolean(), z.strictObject({ focus: z.string().optional() })]).optional(),
});
export const prepared = z.object({ messages, system: z.string().optional(), report });

export const briefing = z.strictObject({
  model: turn.shape.model,
  focus: z.string().optional().describe("What to give most room to."),
});
export const brief = z.object({
  text: z.string().describe("The summary, and then the notes under their days."),
  summary: z.string(),
  notes: z.array(z.string()),
  warnings,
} satisfies Record<keyof Brief, z.ZodType>);

export const appended = z.object({ length: count, repeated: z.boolean() });

export const next = z.string().nullable().describe("Pass as after.");
export const thread = z.object({ id: z.string(), length: count, updatedAt: z.iso.datetime() });
export const described = thread.extend({
  summary: z.string().nullable(),
  facts,
  factsText: z.string().describe("The facts as the agent reads them, under their headings and days."),
  pins: z.array(z.string()),
  summarizedMessages: count,
});
const times = z.array(z.iso.datetime({ offset: true }).nullable()).describe("When each message was appended.");
export const exported = described.extend({ messages, times: times.optional() });

/** A chat keeps its last report without the words of any message. One that an earlier version stored has no budget. */
const bareReport = report
  .omit({ summary: true, facts: true, record: true })
  .partial({ budget: true })
  .extend({ recalled: z.array(passage.omit({ text: true })) });
export const chat = described.extend({
  user: z.string().nullable(),
  model: z.string().nullable(),
  record: z.string().nullable().describe("The summary and facts as the model receives them."),
  report: bareReport.nullable().describe("That of its last request."),
});
export const inspected = chat.extend({
  input: z
    .object({ system: z.string().optional(), messages: z.array(z.unknown()), tools: z.unknown().optional() })
    .nullable()
    .describe("What the model was last given. Only with --inspect, and for recent chats."),
});
export const chats = z.object({ chats: z.array(chat), next });

const texts = z.array(z.string().min(1)).max(1000);
export const correction = z
  .strictObject({
    summary: z.string().optional().describe("Takes the summary's place."),
    remove: texts.optional().describe("Items of facts, or a sentence or value from one. They are never listed again."),
    pin: texts.optional().describe("Texts to send on every turn, such as a note. One that cannot fit is refused."),
    unpin: texts.optional(),
  } satisfies Record<keyof Correction, z.ZodType>)
  .refine((given) => Object.keys(given).length > 0, "Say what to change, with summary, remove, pin or unpin");

export const page = z.object({
  messages: z.array(z.object({ position: count, message })),
  length: count,
  next: count.nullable().describe("Pass as from."),
});

export const found = z.object({ passages: z.array(passage), text: z.string() });
export const deleted = z.object({ deleted: z.boolean() });

export const refusal = z.object({
  type: z.literal("error"),
  error: z.object({ type: z.string(), code: z.string(), message: z.string() }),
});
