import type { ServerResponse } from "node:http";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Context, Handler } from "hono";
import type { z } from "zod";
import { check, parseJson, readBody } from "../http/body.js";
import type { Caller } from "../http/caller.js";
import { Refusal } from "../http/refusal.js";
import type { Details } from "./monitor.js";
import type { Services } from "./services.js";

export interface Env {
  Bindings: HttpBindings;
  Variables: { caller: Caller; details: Details | undefined };
}

/** One request, with all that a route needs to answer it. */
export interface Exchange extends Services, HttpBindings {
  context: Context<Env>;
  caller: Caller;
  /** Aborts when the client leaves before its answer is complete. */
  controller: AbortController;
}

/** Gives a value to send as JSON, or writes to `outgoing` itself. If it does neither, there is no such route. */
export type Route = (exchange: Exchange) => unknown;

export function handlerOf(route: Route, services: Services): Handler<Env> {
  return async (context) => {
    const { incoming, outgoing } = context.env;
    const controller = untilDisconnect(outgoing);
    const result = await route({ ...services, incoming, outgoing, context, caller: context.get("caller"), controller });
    if (outgoing.headersSent) return RESPONSE_ALREADY_SENT;
    return result ? context.json(result, 200, { "cache-control": "no-store" }) : context.notFound();
  };
}

function untilDisconnect(outgoing: ServerResponse): AbortController {
  const controller = new AbortController();
  const closed = (): void => {
    if (!outgoing.writableFinished) controller.abort(new Refusal(499, "client_left", "The client closed the request."));
  };
  if (outgoing.destroyed) closed();
  else outgoing.on("close", closed);
  return controller;
}

export async function readJson<Value>(schema: z.ZodType<Value>, { incoming, options }: Exchange): Promise<Value> {
  return check(schema, parseJson(await readBody(incoming, options.maxBodyBytes)));
}

/** A name that is given twice stays a list, so that it is refused and not half obeyed. */
export function readQuery<Value>(schema: z.ZodType<Value>, { context }: Exchange): Value {
  const given = Object.entries(context.req.queries());
  return check(schema, Object.fromEntries(given.map(([name, all]) => [name, all.length > 1 ? all : all[0]])));
}
