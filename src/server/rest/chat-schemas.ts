import { z } from "zod";
import { LONGEST_USER } from "../../core/engine/users/ticket.js";
import { CONVERSATION_HEADER } from "../http/headers.js";
import * as common from "./schemas.js";

const user = z
  .string("Name one user, as ?user=ID")
  .min(1, "Name one user, as ?user=ID")
  .max(LONGEST_USER)
  .describe("The customer, as their requests name them.");

const report = common.report
  .omit({ summary: true, facts: true, record: true })
  // A report that an earlier version stored has none.
  .partial({ budget: true })
  .extend({ recalled: z.array(common.passage.omit({ text: true })) });

export const chat = common.described.extend({
  user: z.string().nullable(),
  model: z.string().nullable(),
  record: z.string().nullable().describe("The summary and facts as the model receives them."),
  report: report.nullable().describe("That of its last request."),
});
export const inspected = chat.extend({
  input: z
    .object({ system: z.string().optional(), messages: z.array(z.unknown()), tools: z.unknown().optional() })
    .nullable()
    .describe("What the model was last given. Only with --inspect, and for recent chats."),
});

export const chatsQuery = z.strictObject({
  user: user.optional(),
  after: z
    .string()
    .regex(/^\d{1,15}\.\w{1,128}$/, "Pass the next of the page before")
    .optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(20),
});
export const chats = z.object({ chats: z.array(chat), next: z.string().nullable().describe("Pass as after.") });

export const userQuery = z.strictObject({ user });
export const erased = z.object({ deleted: z.int().min(0).describe("The number of chats.") });

export const list = common.turn.extend({
  messages: common.messages,
  user: z.string().optional().describe("The customer, by whom /v1/chats finds and erases the conversation."),
});
export const listHeaders = z.object({
  [CONVERSATION_HEADER]: z.string().optional().describe("Your own name for the conversation."),
  ...common.userHeaders.shape,
});
export const prepared = common.prepared.extend({ chat: z.string().describe("Its id in /v1/chats.") });
