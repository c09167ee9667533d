import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { badInput, quoted } from '../../common/errors.js';
import { remark, type Remark } from '../../common/remarks.js';
import { plainIdOf } from '../rdf/ids.js';
import { parseTime } from '../rdf/quantity.js';
import { isLiteral, parseNumber, storable, type Term, type Triple } from '../rdf/term.js';
import { readListId } from './list-id.js';

/** What somebody's interaction on an item can rest on. */
export const INTERACTION_KINDS = ['VIEW', 'LIKE', 'DISLIKE', 'CONSUME', 'RATING', 'CART'] as const;
export type InteractionKind = (typeof INTERACTION_KINDS)[number];

export const FEEDBACK_KINDS = [...INTERACTION_KINDS, 'RETURN'] as const;
export type FeedbackKind = (typeof FEEDBACK_KINDS)[number];

/** `user` and `item` are ids on the way in, and IRIs once resolved. */
export interface FeedbackEvent {
  readonly user: string;
  readonly item: string;
  readonly kind: FeedbackKind;
  readonly value?: number;
  /** Milliseconds since 1970. */
  readonly at?: number;
  /** When it arrived, where that was before its own time. */
  readonly received?: number;
  readonly context?: string;
  readonly id?: string;
  /** The id of the list that the item was chosen from. */
  readonly list?: string;
  /** One user's events with one order were bought together. */
  readonly order?: string;
  /** What was paid for all of it, or paid back. */
  readonly amount?: number;
  /** Only a user's own token has said so, and no key or import. */
  readonly isClaimed?: boolean;
}

const PREDICATE = 'urn:semrec:feedback:';
const MAX_DETAIL_LENGTH = 1000;
const MAX_AMOUNT = 1e12;
/** A wrong clock or time zone explains a lead of up to a day. */
const MAX_LEAD_MS = 86_400_000;

/** A person holds one opinion of an item at a time, whereas views and uses add up. */
export const isOpinion = (kind: FeedbackKind): boolean => kind === 'LIKE' || kind === 'DISLIKE' || kind === 'RATING';

export const isTrade = (kind: FeedbackKind): boolean => kind === 'CONSUME' || kind === 'RETURN';

/** Within the range of a `Date`. */
const isTime = (time = 0) => Math.abs(time) <= 8.64e15;

export function checkFeedback(event: FeedbackEvent): FeedbackEvent {
  const { kind, value, at, received, context, id, list, order, amount } = event;
  if (!FEEDBACK_KINDS.includes(kind)) throw badInput(`the kind must be one of ${FEEDBACK_KINDS.join(', ')}`);
  if (list !== undefined) readListId(list);
  if (value !== undefined && !Number.isFinite(value)) throw badInput('the value is too large to be stored');
  if (amount !== undefined && !(amount >= 0 && amount <= MAX_AMOUNT))
    throw badInput(`the amount must be from 0 to ${MAX_AMOUNT}`);
  if (amount !== undefined && !isTrade(kind)) throw badInput('an amount goes with the kind CONSUME or RETURN');
  if (kind === 'RATING' && value === undefined) throw badInput('a RATING needs a value');
  if (!isOpinion(kind) && value !== undefined && value < 0) throw badInput(`a ${kind} cannot count ${value} times`);
  if (!isTime(at) || !isTime(received)) throw badInput('the time is not a valid date');
  for (const text of [context, id, order]) {
    if (text && storable(text).length > MAX_DETAIL_LENGTH) {
      throw badInput(`${quoted(text)} is longer than ${MAX_DETAIL_LENGTH} characters`);
    }
  }
  return event;
}

/** The time that an event counts as of: never later than its arrival, and none (NaN) where its own is far ahead. */
export function effectiveTime({ at = NaN, received }: Pick<FeedbackEvent, 'at' | 'received'>): number {
  // The writer's time may run a little ahead of the clock, and must count the same whenever the event is read.
  return at - (received ?? Date.now()) > MAX_LEAD_MS ? NaN : Math.min(at, received ?? at);
}

/** What is left of a text without its last part, which is some id of this term. */
function before(text: string, term: Term): string | undefined {
  const last = text.slice(text.lastIndexOf('/') + 1);
  const isPrefixedName = /^[^:]*:./.test(last) && term.endsWith(last.slice(last.indexOf(':') + 1));
  const id = [term, `<${term}>`, plainIdOf(term)?.id, isPrefixedName && last].find(
    (one) => one && text.endsWith(`/${one}`),
  );
  return id ? text.slice(0, -id.length - 1) : undefined;
}

/** Earlier versions kept an imported order only in the event's id, as `order/user/item/KIND`. */
export function orderInId({ id, user, item, kind }: FeedbackEvent): string | undefined {
  const start = id?.endsWith(`/${kind}`) ? before(id.slice(0, -kind.length - 1), item) : undefined;
  // After a merge, the id names the user as they were called before.
  return start && (before(start, user) ?? /^(.+)\/[^/]+$/s.exec(start)?.[1]);
}

/** Row numbers taken for event ids would make one user's events replace those of another. */
export function checkSameEvent(stored: FeedbackEvent, arriving: FeedbackEvent, advice: Remark | string = ''): void {
  if (
    stored.user !== arriving.user ||
    stored.item !== arriving.item ||
    isOpinion(stored.kind) !== isOpinion(arriving.kind)
  )
    throw badInput(
      remark`The event id ${quoted(arriving.id ?? '')} already belongs to an event of another user, item or kind.${advice}`,
    );
}

/** How the ids of the events on an item begin, so that finding one need not work out those of a whole history. */
export const feedbackIdPrefix = (item: Term): string => `${crc32(item).toString(36)}-`;

/** Names a stored event for `removeEvent`. Tallies are told apart only by the source that holds them. */
export function feedbackId({ user, item, kind, id, order, at }: FeedbackEvent, sourceOfTally = ''): string {
  const identity = JSON.stringify([user, item, kind, id, order, at, sourceOfTally]);
  return feedbackIdPrefix(item) + createHash('sha256').update(identity).digest('base64url').slice(0, 22);
}

/** One event that stands for two that cannot be told apart. */
export const addedUp = (earlier: FeedbackEvent, later: FeedbackEvent): FeedbackEvent =>
  isOpinion(later.kind)
    ? later
    : checkFeedback({
        ...later,
        list: later.list ?? earlier.list,
        value: (earlier.value ?? 1) + (later.value ?? 1),
        amount: earlier.amount === undefined ? later.amount : earlier.amount + (later.amount ?? 0),
      });

export const feedbackPredicate = (kind: FeedbackKind): Term => PREDICATE + kind;

export const isFeedback = ({ predicate }: Pick<Triple, 'predicate'>): boolean => predicate.startsWith(PREDICATE);

let lastTime = { time: NaN, text: '' };

/** Writing a date is slow, and the lines of an order come one after the other. */
function isoTime(time: number): string {
  if (time !== lastTime.time) lastTime = { time, text: new Date(time).toISOString() };
  return lastTime.text;
}

/** An event is a single triple, with its details in the predicate: `urn:semrec:feedback:RATING?value=4`. */
export function feedbackTriple(event: FeedbackEvent): Triple {
  const { user, item, kind, value, at, received, context, id, list, order, amount, isClaimed } = event;
  let details = '';
  if (value !== undefined) details += `&value=${value}`;
  if (at !== undefined) details += `&at=${isoTime(at)}`;
  if (received !== undefined) details += `&received=${isoTime(received)}`;
  if (context) details += `&context=${encodeURIComponent(context)}`;
  if (id) details += `&id=${encodeURIComponent(id)}`;
  if (list) details += `&list=${list}`;
  if (order && order !== orderInId(event)) details += `&order=${encodeURIComponent(order)}`;
  if (amount) details += `&amount=${amount}`;
  if (isClaimed) details += '&claimed=true';
  const query = details && `?${details.slice(1).replaceAll('+', '%2B')}`;
  return { subject: user, predicate: PREDICATE + kind + query, object: item };
}

/** Reads a time. One without a zone is UTC, and not that of whichever machine reads it. */
const timeIn = (text: string) => (text.endsWith('Z') ? Date.parse(text) : (parseTime(text) ?? NaN));

export function feedbackOf({ subject: user, predicate, object: item }: Triple): FeedbackEvent {
  const [name, query] = predicate.slice(PREDICATE.length).split('?');
  const kind = FEEDBACK_KINDS.find((known) => known === name);
  if (!kind || isLiteral(item))
    throw badInput(`<${predicate}> on ${quoted(item)} is not a kind of feedback on a resource`);
  const { value, at, received, context, id, list, order, amount, claimed }: Partial<Record<string, string>> = query
    ? Object.fromEntries(new URLSearchParams(query))
    : {};
  const number = value === undefined ? undefined : parseNumber(value);
  if (value !== undefined && number === undefined) throw badInput(`${quoted(value)} is not a number`);
  return checkFeedback({
    user,
    item,
    kind,
    value: number,
    at: at ? timeIn(at) : undefined,
    received: received ? timeIn(received) : undefined,
    context,
    id,
    list,
    order: order || orderInId({ user, item, kind, id }),
    amount: amount === undefined ? undefined : (parseNumber(amount) ?? NaN),
    isClaimed: claimed === undefined ? undefined : true,
  });
}

export interface RatingScale {
  readonly min: number;
  readonly max: number;
}

export interface InterestInput {
  readonly topic: string;
  /** From -1 (dislike) to 1. */
  readonly weight: number;
  readonly context?: string;
}
