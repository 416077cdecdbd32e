import { AsyncLocalStorage } from "node:async_hooks";
import type { OutgoingHttpHeaders } from "node:http";
import { isDeepStrictEqual } from "node:util";
import type { Fields } from "../../core/base/fields.js";
import type { ModelAnswer, ModelFunction, ModelRequest } from "../../core/state/model.js";
import type { ProviderApi } from "../apis/provider-api.js";
import { readUsage } from "../apis/shared.js";
import { readBody } from "../http/body.js";
import type { ProviderPath } from "../http/provider-path.js";
import { refusesSavings, savingsFor } from "./savings.js";
import type { Upstream } from "./upstream.js";

/** All that a summary call takes from the request whose conversation it summarizes, besides the API and the model. */
export interface SummaryRoute {
  path: ProviderPath;
  headers: OutgoingHttpHeaders;
  fields: Fields;
  /** More fields, which unlike the others are given up if the upstream refuses them. */
  savings: Fields;
}

/** The code of the error for an answer that is a failure. Its `status` is the upstream's. */
export const UPSTREAM_REFUSED = "upstream_refused";

const LARGEST_ANSWER = 8_000_000;

const currentRoute = new AsyncLocalStorage<SummaryRoute>();

/** One summarizer serves many requests. The summary calls that this work starts, background ones too, take this route. */
export function withSummaryRoute<Value>(route: SummaryRoute, work: () => Value): Value {
  return currentRoute.run(route, work);
}

/** Writes summaries with the caller's own model. Outside `withSummaryRoute`, a call carries only the caller's key. */
export function upstreamModel(
  upstream: Upstream,
  { api, model, credentials }: { api: ProviderApi; model: string; credentials: OutgoingHttpHeaders },
): ModelFunction {
  const plain: SummaryRoute = {
    path: { prefix: "/v1", route: api.path, query: "" },
    headers: credentials,
    fields: {},
    savings: savingsFor(api, { model }),
  };
  let limitField = api.outputLimitField;
  let refusedSavings: Fields = {};

  async function call(request: ModelRequest, route: SummaryRoute): Promise<ModelAnswer> {
    const { messages, maxOutputTokens, signal } = request;
    const { path, headers, fields } = route;
    const savings = isDeepStrictEqual(route.savings, refusedSavings) ? {} : route.savings;
    const sentField = limitField;
    const body = {
      ...fields,
      ...savings,
      ...api.writeSummaryRequest(model || undefined, messages),
      [sentField]: maxOutputTokens,
      stream: false,
    };
    const response = await upstream.send({
      method: "POST",
      path,
      headers: { ...headers, "content-type": "application/json", "accept-encoding": "identity" },
      body: Buffer.from(JSON.stringify(body)),
      repeatable: true,
      signal,
    });
    const text = String(await readBody(response, LARGEST_ANSWER));
    const status = response.statusCode;
    const answer = status === 200 ? JSON.parse(text) : undefined;
    // A gateway that has already sent its headers reports a failure in the body of a 200.
    if (answer && !answer.error) return { ...api.readSummaryAnswer(answer), usage: readUsage(answer.usage) };
    const askedField = api.outputLimitFieldAfter?.(status, text);
    if (askedField && askedField !== sentField) {
      limitField = askedField;
      return call(request, route);
    }
    if (Object.keys(savings).length > 0 && refusesSavings(status, text)) {
      const answerWithout = await call(request, { ...route, savings: {} });
      // Only now is it known that they were the cause.
      refusedSavings = savings;
      return answerWithout;
    }
    const error = new Error(`the upstream answered ${status}: ${text}`);
    throw Object.assign(error, { code: UPSTREAM_REFUSED, status, headers: response.headers });
  }
  const summarize: ModelFunction = (request) => call(request, currentRoute.getStore() ?? plain);
  return Object.assign(summarize, { modelId: model || undefined, provider: api.provider });
}
