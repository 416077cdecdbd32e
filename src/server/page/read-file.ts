import { Hono } from "hono";
import { z } from "zod";
import { SummarizerError } from "../../base/errors.js";
import { UnknownSpeakerError } from "../../files/conversation.js";
import { readConversations } from "../../files/read-conversations.js";
import type { Env, Services } from "../common/services.js";
import { check, parseJson, readBody } from "../http/body.js";
import type { PageFile } from "./file-protocol.js";
import { failureOf } from "./stream.js";

const FILE = z.partialRecord(
  z.enum(["name", "encoding", "delimiter", "roleColumn", "textColumn", "conversationColumn"]),
  z.string(),
);
const ROLES = z.record(z.string(), z.enum(["user", "assistant", "system", "tool", "text"]));

export function readFileRoutes({ options }: Services): Hono<Env> {
  const app = new Hono<Env>();
  app.post("/file", async (context) => {
    const { roles = "{}", ...rest } = context.req.query();
    const fileOptions = { ...check(FILE, rest), roles: check(ROLES, parseJson(Buffer.from(roles))) };
    try {
      let encoding: string | undefined;
      const onEncoding = (name: string): void => {
        encoding = name;
      };
      const conversations = readConversations(await readBody(context.env.incoming, options.maxBodyBytes), {
        ...fileOptions,
        onEncoding,
      });
      return context.json<object>({ conversations, encoding } satisfies PageFile);
    } catch (error) {
      if (!(error instanceof SummarizerError)) throw error;
      const speaker = error instanceof UnknownSpeakerError ? error.speaker : undefined;
      return context.json({ error: { ...failureOf(error), speaker } }, 400);
    }
  });

  return app;
}
