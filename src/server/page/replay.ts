import { Hono } from "hono";
import { z } from "zod";
import type { PricedModel } from "../../tools/replay/cost.js";
import { findHostedPrice, findPrice, findPriceAt } from "../../tools/replay/prices.js";
import { replay, turnPoints } from "../../tools/replay/replay.js";
import type { Env, Services } from "../common/services.js";
import { check, readJson } from "../http/body.js";
import { linesOf, showTurn } from "./lines.js";
import { sourceOf } from "./model-source.js";
import type { PagePrice } from "./protocol.js";
import { RUN, summarizerFor } from "./settings.js";
import { streamRun } from "./stream.js";

const messages = z.array(z.record(z.string(), z.unknown()));
const REPLAY = RUN.extend({
  recording: z.object({ messages, system: z.string().optional(), tools: z.unknown().optional() }),
});
const PRICE = z.object({ model: z.string().max(256) });

async function summaryPrice({ options: { model }, upstream }: Services, name = ""): Promise<PricedModel | undefined> {
  if (typeof model === "object") return findHostedPrice(`${sourceOf(model).provider}:${model.modelId}`);
  return upstream && !model ? findPriceAt(upstream.base, name) : undefined;
}

export function replayRoutes(services: Services): Hono<Env> {
  const app = new Hono<Env>();
  app.get("/price", async (context) => {
    const { model } = check(PRICE, context.req.query());
    return context.json<PagePrice>({ found: await findPrice(model) });
  });
  return app.post("/replay", async (context) => {
    const { recording, ...run } = await readJson(REPLAY, context.env.incoming, services.options.maxBodyBytes);
    const summarizer = summarizerFor(services, context.get("caller"), run, { background: false });
    const { settings } = summarizer;
    return streamRun(context, async ({ send, signal, onEvent }) => {
      send({
        type: "start",
        lines: linesOf(recording.messages, settings),
        turns: turnPoints(recording.messages).length,
        price: run.settings.model === "server" ? await summaryPrice(services, run.upstreamModel) : undefined,
      });
      for await (const turn of replay(summarizer, recording, { signal, onEvent }))
        send({ type: "turn", turn: showTurn(turn, settings) });
    });
  });
}
