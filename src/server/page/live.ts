import { Hono } from "hono";
import { z } from "zod";
import type { Env, Services } from "../common/services.js";
import { check } from "../http/body.js";
import { linesOf } from "./lines.js";
import type { PageChat, PageChats, PageInput } from "./protocol.js";

const CHATS = z.object({ user: z.string().optional(), limit: z.coerce.number().int().min(1).max(1000) });

/** A chat is asked for again every few seconds, so its input, which may be large, has a route of its own. */
export function liveRoutes({ chats, summarizers, options }: Services): Hono<Env> {
  return new Hono<Env>()
    .get("/chats", async (context) => {
      const found = await chats.list(context.get("caller"), check(CHATS, context.req.query()));
      const listed = found.chats.map((chat) => ({ ...chat, failure: chats.failures.of(chat) }));
      return context.json<object>({ chats: listed, more: Boolean(found.next) } satisfies PageChats);
    })
    .get("/live", async (context) => {
      const { input, ...chat } = await chats.get(context.get("caller"), context.req.query("id") ?? "");
      const held = input ? "kept" : options.inspect ? "gone" : "off";
      const answer: PageChat = { ...chat, input: held, failure: chats.failures.of(chat) };
      return context.json<object>(answer);
    })
    .get("/live/input", async (context) => {
      const { input } = await chats.get(context.get("caller"), context.req.query("id") ?? "");
      const { messages = [], ...beside } = input ?? {};
      const system = input?.system === undefined ? [] : [{ role: "system", content: input.system }];
      const lines = linesOf([...system, ...messages], summarizers.withoutModel.settings);
      const answer: PageInput = {
        // Its place in the input is not a message's place in the conversation.
        lines: lines.map((line) => ({ ...line, position: undefined })),
        exact: [...(Object.keys(beside).length > 0 ? [beside] : []), ...messages],
      };
      return context.json<object>(answer);
    });
}
