import { z } from "zod";
import { DATE_ORDERS, GIVEN_ROLES } from "../../tools/files/common/conversation.js";
import { type Survey, surveyFile } from "../../tools/files/read-conversations.js";
import type { Exchange } from "../common/exchange.js";
import { check, parseJson, readBody } from "../http/body.js";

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

/**
 * The body is a line of JSON with the options, and then the file. Customers' names thus stay out of the URL.
 * The answer has status 200 even with a `problem`, since the rest helps to settle that. It has no `encoding` for UTF-8.
 */
export async function readFile({ incoming, options }: Exchange): Promise<Survey & { encoding?: string }> {
  const body = await readBody(incoming, options.maxBodyBytes);
  const start = body.indexOf("\n") + 1;
  const given = check(OPTIONS, parseJson(body.subarray(0, start)));
  let encoding: string | undefined;
  const survey = surveyFile(body.subarray(start), { ...given, onEncoding: (name) => (encoding = name) });
  return { ...survey, encoding };
}
