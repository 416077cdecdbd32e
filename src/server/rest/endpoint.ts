import type { Context } from "hono";
import type { z } from "zod";
import type { Env, Services } from "../common/services.js";
import { storedId } from "../common/thread-ids.js";
import { check, readJson } from "../http/body.js";
import type { Caller } from "../http/caller.js";
import { untilDisconnect } from "../http/disconnect.js";

interface EndpointInput<Body, Query, Headers> extends Services {
  body: Body;
  query: Query;
  headers: Headers;
  caller: Caller;
  /** The id in the path, and that by which the store knows it if it is a thread's. */
  id: { own: string; stored: string };
  controller: AbortController;
}

interface Definition<Body, Query, Headers, Result> {
  method: "get" | "post" | "delete";
  path: string;
  summary: string;
  body?: z.ZodType<Body>;
  query?: z.ZodType<Query>;
  headers?: z.ZodType<Headers>;
  result: z.ZodType<Result>;
  run(input: EndpointInput<Body, Query, Headers>): Promise<NoInfer<Result>>;
}

export type Endpoint = Definition<unknown, unknown, unknown, unknown>;

/** The same schemas check requests, type the handler and make the OpenAPI document. */
export function endpoint<Body, Query, Headers, Result>(definition: Definition<Body, Query, Headers, Result>): Endpoint {
  return definition;
}

/** A name that is given twice stays a list, so that it is refused and not half obeyed. */
function readQuery(given: Record<string, string[]>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(given).map(([name, values]) => [name, values[1] === undefined ? values[0] : values]),
  );
}

export function handlerOf({ body, query, headers, run }: Endpoint, services: Services) {
  return async ({ env, req, get }: Context<Env>): Promise<Response> => {
    const caller = get("caller");
    const own = req.param("id") ?? "";
    const result = await run({
      ...services,
      caller,
      id: {
        own,
        get stored() {
          return storedId(caller, own);
        },
      },
      body: body && (await readJson(body, env.incoming, services.options.maxBodyBytes)),
      query: query && check(query, readQuery(req.queries())),
      headers: headers && check(headers, env.incoming.headers),
      controller: untilDisconnect(env.outgoing),
    });
    return new Response(JSON.stringify(result), {
      headers: { "content-type": "application/json", "cache-control": "no-store" },
    });
  };
}
