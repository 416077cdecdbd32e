import type { z } from "zod";
import { type Exchange, type Route, readJson, readQuery } from "../common/exchange.js";
import { check } from "../http/body.js";

interface Definition<Body, Query, Headers, Result> {
  method: "get" | "post" | "delete";
  path: string;
  summary: string;
  body?: z.ZodType<Body>;
  query?: z.ZodType<Query>;
  headers?: z.ZodType<Headers>;
  result: z.ZodType<Result>;
  /** `id` is the one in the path. */
  run(input: Exchange & { id: string; body: Body; query: Query; headers: Headers }): Promise<NoInfer<Result>>;
}

export type Endpoint = Definition<unknown, unknown, unknown, unknown>;

/** The same schemas check requests, type the handler and make the OpenAPI document. */
export function endpoint<Body, Query, Headers, Result>(definition: Definition<Body, Query, Headers, Result>): Endpoint {
  return definition;
}

export function routeOf({ body, query, headers, run }: Endpoint): Route {
  return async (exchange) =>
    run({
      ...exchange,
      id: exchange.context.req.param("id") ?? "",
      body: body && (await readJson(body, exchange)),
      query: query && readQuery(query, exchange),
      headers: headers && check(headers, exchange.incoming.headers),
    });
}
