import { Hono } from "hono";
import type { Env, Services } from "../common/services.js";
import { linesOf } from "./lines.js";
import type { PageChat, PageInput } from "./protocol.js";

/** A chat is asked for again every few seconds, so its input, which may be large, has a route of its own. */
export function liveRoutes({ chats, summarizers, options }: Services): Hono<Env> {
  return new Hono<Env>()
    .get("/live", async (context) => {
      const { input, ...chat } = await chats.get(context.get("caller"), context.req.query("id") ?? "");
      const answer: PageChat = { ...chat, input: input ? "kept" : options.inspect ? "gone" : "off" };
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
