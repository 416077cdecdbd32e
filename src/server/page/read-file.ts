import { Hono } from "hono";
import { z } from "zod";
import { DATE_ORDERS, GIVEN_ROLES } from "../../tools/files/common/conversation.js";
import { surveyFile } from "../../tools/files/read-conversations.js";
import type { Env, Services } from "../common/services.js";
import { check, parseJson, readBody } from "../http/body.js";
import type { PageFile } from "./protocol.js";

const OPTIONS = z
  .object({
    name: z.string(),
    encoding: z.string(),
    delimiter: z.string(),
    roleColumn: z.string(),
    textColumn: z.string(),
    conversationColumn: z.string(),
    timeColumn: z.string(),
    dateOrder: z.enum(DATE_ORDERS),
    roles: z.record(z.string(), z.enum(GIVEN_ROLES)),
  })
  .partial();

/** The body is a line of JSON with the options, and then the file. Customers' names thus stay out of the URL. */
export function readFileRoutes({ options }: Services): Hono<Env> {
  return new Hono<Env>().post("/file", async (context) => {
    const body = await readBody(context.env.incoming, options.maxBodyBytes);
    const start = body.indexOf("\n") + 1;
    const given = check(OPTIONS, parseJson(body.subarray(0, start)));
    let encoding: string | undefined;
    const onEncoding = (name: string): void => {
      encoding = name;
    };
    const survey = surveyFile(body.subarray(start), { ...given, onEncoding });
    return context.json<object>({ ...survey, encoding } satisfies PageFile);
  });
}
