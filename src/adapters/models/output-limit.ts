import { isOverflowText } from "../../core/summary/failure.js";

/**
 * Some servers silently ignore `max_completion_tokens`, so `max_tokens` is sent first. OpenAI's reasoning models refuse
 * that, and name the other. vLLM names both in an overflow.
 */
export function asksForCompletionTokens(status: number | undefined, errorBody: string): boolean {
  return (
    (status === 400 || status === 422) && errorBody.includes("max_completion_tokens") && !isOverflowText(errorBody)
  );
}

/** For one model on Chat Completions: once it has asked for `max_completion_tokens`, that is what it gets. */
export function withOutputLimitRetry(send: typeof fetch = (url, request) => fetch(url, request)): typeof fetch {
  let wasAsked = false;
  return async (url, request) => {
    const { max_tokens: limit, ...rest } = JSON.parse(String(request?.body));
    if (limit === undefined) return send(url, request);
    if (!wasAsked) {
      const response = await send(url, request);
      if (response.ok || !asksForCompletionTokens(response.status, await response.clone().text())) return response;
      wasAsked = true;
    }
    return send(url, { ...request, body: JSON.stringify({ ...rest, max_completion_tokens: limit }) });
  };
}
