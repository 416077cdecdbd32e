import { z } from "zod";
import type { PricedModel } from "../../tools/replay/cost.js";
import { findHostedPrice, findPrice, findPriceAt } from "../../tools/replay/prices.js";
import { replay, turnPoints } from "../../tools/replay/replay.js";
import { type Exchange, readJson, readQuery } from "../common/exchange.js";
import { sourceOf } from "./info.js";
import { linesOf, showTurn } from "./lines.js";
import { RUN, summarizerFor } from "./settings.js";
import { send, streamRun } from "./stream.js";

const messages = z.array(z.record(z.string(), z.unknown()));
const REPLAY = RUN.extend({
  recording: z.object({ messages, system: z.string().optional(), tools: z.unknown().optional() }),
});
const PRICE = z.object({ model: z.string().max(256) });

async function summaryPrice({ options: { model }, upstream }: Exchange, name = ""): Promise<PricedModel | undefined> {
  if (typeof model === "object") return findHostedPrice(`${sourceOf(model).provider}:${model.modelId}`);
  return upstream && !model ? findPriceAt(upstream.base, name) : undefined;
}

export async function readPrice(exchange: Exchange): Promise<{ found?: PricedModel }> {
  return { found: await findPrice(readQuery(PRICE, exchange).model) };
}

export async function runReplay(exchange: Exchange): Promise<void> {
  const { recording, ...run } = await readJson(REPLAY, exchange);
  const summarizer = summarizerFor(exchange, run, { background: false });
  const { settings } = summarizer;
  await streamRun(exchange, async (options) => {
    send(exchange, {
      type: "start",
      lines: linesOf(recording.messages, settings),
      turns: turnPoints(recording.messages).length,
      price: run.settings.model === "server" ? await summaryPrice(exchange, run.upstreamModel) : undefined,
    });
    for await (const turn of replay(summarizer, recording, options))
      send(exchange, { type: "turn", turn: showTurn(turn, settings) });
  });
}
