import { Hono } from "hono";
import { z } from "zod";
import { refuseWhenBusy } from "../common/busy.js";
import type { Env, Services } from "../common/services.js";
import { storedId } from "../common/thread-ids.js";
import { check, parseJson, readBody } from "../http/body.js";
import { untilDisconnect } from "../http/disconnect.js";
import { Refusal } from "../http/refusal.js";
import { RUN, summarizerFor } from "./settings.js";

const BRIEF = RUN.extend({ thread: z.string(), focus: z.string().optional() });

/** The REST API's brief has the server's model and settings. This one has the tab's, as a chat does. */
export function briefRoutes(services: Services): Hono<Env> {
  const { options, store } = services;
  return new Hono<Env>().post("/brief", async (context) => {
    const body = await readBody(context.env.incoming, options.maxBodyBytes);
    const { thread, focus, ...run } = check(BRIEF, parseJson(body));
    const caller = context.get("caller");
    const id = storedId(caller, thread);
    if (!(await store.load(id))) throw new Refusal(404, "thread_not_found", "This key has no such thread.");
    const stored = summarizerFor(services, caller, run).thread(id, { store });
    const controller = untilDisconnect(context.env.outgoing);
    return context.json<object>(await refuseWhenBusy(controller, (turn) => stored.brief({ focus, ...turn })));
  });
}
