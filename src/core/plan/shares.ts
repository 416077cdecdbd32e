// Every share and threshold that decides what goes into a window. "The room" is the budget less the system prompt.
// "The free room" is what the record's fixed lines and the summary leave of that.

/** The least room, in tokens, beside the record's fixed lines. With less, not even a shortened message fits. */
export const LEAST_ROOM = 10;

/** The room for the reply within `contextWindow`, unless the caller says: an ordinary answer, or less in a small window. */
export const REPLY_TOKENS = 1024;
export const REPLY_SHARE = 0.25;

/** The most of the room that the summary takes, whatever `maxSummaryTokens` allows. The rest is for messages. */
export const SUMMARY_SHARE = 0.5;

/**
 * Shares of the free room. `keep` is the recent messages that a cut leaves: it is small, so that the next cut is far off.
 * `facts` and `recall` overlap, since both bring back what the summary lost. Where no tool has been used, the
 * messages are short, and the facts can have more.
 */
export const SHARES = {
  withoutRecall: { facts: 0.6, factsWithoutTools: 0.63, recall: 0, keep: 0.15 },
  withRecall: { facts: 0.5, factsWithoutTools: 0.5, recall: 0.65, keep: 0.08 },
};

/**
 * How the facts share their room. Each stage takes at most this part of what the stages before it left. How actions went,
 * and identifiers that were said or used, go first, but leave room for the sentences that say what they are. Where tools were used, some quotes
 * go before the rows, so that a long result cannot push out a promise.
 */
export const FACT_SHARES = {
  requests: 0.6,
  files: 0.75,
  outcomes: 0.25,
  usedValues: 0.5,
  mainQuote: 0.5,
  quotesBeforeRows: 0.27,
  otherRows: 0.6,
};

/** Once notes fill the record, a cut leaves at most this share of what they leave, so that the next is not at hand. */
export const KEEP_BESIDE_NOTES = 0.25;
/** Beside notes, quotes take at most this share of the stretches that they stand for, or so many tokens. */
export const QUOTES_BESIDE_NOTES = { share: 0.3, tokens: 200 };
/** The most of the facts' room that the notes leave to rows and values. */
export const BESIDE_NOTES = 0.6;
/** The part of the notes' room that those of a user's earlier conversations take. */
export const EARLIER_NOTES = 0.6;
/** A brief has no recent messages, so its facts take this multiple of their usual room. */
export const BRIEF_FACTS = 1.7;
/** Notes that do not fit are kept up to this multiple of their room, so that the model chooses what goes. */
export const SPARE_NOTES = 1.25;

/** Past these sizes, in tokens, more of what code picks costs more than it adds: rows, quotes and values, or passages. */
export const MOST_PICKED = 2000;
export const MOST_RECALL = 4000;

/**
 * A batch clears results until the window takes `CLEAR_UNTIL` of the room. If it cannot get under `CLEAR_TO`, the next
 * would soon follow, each would spoil the cache, and a summary is cheaper.
 */
export const CLEAR_UNTIL = 0.5;
export const CLEAR_TO = 0.6;

/** A result or argument of up to so many tokens, or this share of the room, costs little and is never cleared. */
export const SHORT_PART = { tokens: 150, share: 0.01 };

/** The share of the room that the summary model reads of one very large result in a run, and the least tokens. */
export const FAIR_PART = 0.15;
export const LEAST_FAIR_PART = 2000;

/**
 * The shares of the room for the calls that steer a run: the newest of each tool, and the readings among its first messages.
 * Until the model has read them, the very first have more.
 */
export const STEERING = { newest: 0.08, opening: 0.08, first: 0.25, openingMessages: 24, firstMessages: 4 };

/** How many long results before the cut can be brought back when their call is repeated. */
export const MOST_LONG_RESULTS = 500;

/** The part of their share that passages keep, however many facts there are. */
export const LEAST_RECALL = 0.25;

/**
 * Where no tool has been used, the facts are quotes, which a passage can stand in for. In a small window they leave the
 * passages `tokens`, about a dozen short messages, but keep `quotes` of the free room for what no request would find.
 */
export const BESIDE_QUOTES = { tokens: 450, quotes: 0.27 };

/** The part of their share that facts keep even when a message must be shortened for it. */
export const LEAST_FACTS = 0.4;

/** What a message that can never fit is shortened to, as a share of the room. The rest lets the conversation go on. */
export const OVERSIZE_SHARE = 0.5;

/**
 * For what is repeated from before the cut. It leaves `tail` of the room for the newest messages. A request that does not
 * fit whole takes `request` of the rest, and instructions take `standing` of what it leaves, so that the conversation can go
 * on. An exchange that is there only for its call is shortened to `call` of the room, or to `callInRun`, since a run may
 * need to read it again.
 */
export const REPEAT_SHARES = { tail: 0.25, request: 0.5, standing: 0.6, call: 0.1, callInRun: 0.3 };

/** How many messages of one request, and how many standing ones, a digest keeps track of. */
export const MOST_HELD = 200;

/** Results that take more than this share of the room will have to go at the next step, so they are read ahead. */
export const READ_AHEAD_SHARE = 0.2;

/** A draft is started when the recent messages have filled this share of their room, so that it is ready in time. */
export const DRAFT_AT = 0.55;

/** The first draft starts later, so that what follows it still fits once a record takes its share of the room. */
export const FIRST_DRAFT_AT = (1 + DRAFT_AT) / 2;
