import type { Context } from "hono";
import { z } from "zod";
import { check, parseJson, readBody } from "./body.js";
import type { Caller } from "./caller.js";
import { untilDisconnect } from "./disconnect.js";
import { storedId } from "./owned.js";
import { refusal } from "./schemas.js";
import type { Env, Services } from "./services.js";

interface Input<Body, Query, Headers> extends Services {
  body: Body;
  query: Query;
  headers: Headers;
  caller: Caller;
  /** The thread in the path, as the caller and as the store know it. */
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
  run(input: Input<Body, Query, Headers>): Promise<NoInfer<Result>>;
}

export type Endpoint = Definition<unknown, unknown, unknown, unknown>;

/** The same schemas check requests, type the handler and make the OpenAPI document. */
export function endpoint<Body, Query, Headers, Result>(definition: Definition<Body, Query, Headers, Result>): Endpoint {
  return definition;
}

export function handlerOf({ body, query, headers, run }: Endpoint, services: Services) {
  return async ({ env, req, get }: Context<Env>): Promise<Response> => {
    const caller = get("caller");
    const own = req.param("id") ?? "";
    const result = await run({
      ...services,
      caller,
      id: { own, stored: own && storedId(caller, own) },
      body: body && check(body, parseJson(await readBody(env.incoming, services.options.maxBodyBytes))),
      query: query && check(query, req.query()),
      headers: headers && check(headers, env.incoming.headers),
      controller: untilDisconnect(env.outgoing),
    });
    return new Response(JSON.stringify(result), {
      headers: { "content-type": "application/json", "cache-control": "no-store" },
    });
  };
}

function content(schema: z.ZodType): object {
  const { $schema: _, ...described } = z.toJSONSchema(schema, { io: "input" });
  return { "application/json": { schema: described } };
}

function parameters(place: string, schema: z.ZodType = z.object({})): object[] {
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: "input" });
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

export function openApi(endpoints: Record<string, Endpoint>): object {
  const paths: Record<string, object> = {};
  for (const [operationId, { method, path, summary, body, query, headers, result }] of Object.entries(endpoints)) {
    const name = path.replace(":id", "{id}");
    const operation = {
      operationId,
      summary,
      parameters: [
        ...(name === path ? [] : parameters("path", z.object({ id: z.string() }))),
        ...parameters("query", query),
        ...parameters("header", headers),
      ],
      ...(body && { requestBody: { required: !body.safeParse({}).success, content: content(body) } }),
      responses: {
        200: { description: "Done.", content: content(result) },
        default: { description: "Refused. 429 and 503 come with Retry-After.", content: content(refusal) },
      },
    };
    paths[name] = { ...paths[name], [method]: operation };
  }
  const key = { type: "http", scheme: "bearer", description: "Your key. With an access token: TOKEN:KEY, or TOKEN." };
  return {
    openapi: "3.1.0",
    info: { title: "summarizer-node", version: "1" },
    paths,
    components: { securitySchemes: { key } },
    security: [{ key: [] }, {}],
  };
}
