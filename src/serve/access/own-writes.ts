import { badInput, quoted, SemrecError } from '../../common/errors.js';
import type { EntityInput } from '../../knowledge/definitions/command.js';
import type { FeedbackEvent, InterestInput } from '../../knowledge/definitions/feedback.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { spelledOut } from '../../knowledge/rdf/ids.js';
import type { Value } from '../../knowledge/rdf/term.js';
import type { AccessScope } from './access-scope.js';
import { forbidden } from './caller.js';

// What a user may write about themselves. Nothing of it may change the catalogue, or what anybody else's data means.

const MAX_INTERESTS = 2000;
/** In UTF-8. How many things a user can store is bounded where they are written, in `writing/quota.ts`. */
const MAX_BYTES = { detail: 128, value: 500 };

function checkLengths(kind: keyof typeof MAX_BYTES, texts: Record<string, Value | undefined>): void {
  for (const [name, text] of Object.entries(texts))
    if (typeof text === 'string' && Buffer.byteLength(text) > MAX_BYTES[kind])
      throw new SemrecError('LIMIT_EXCEEDED', `A user's ${name} can have at most ${MAX_BYTES[kind]} bytes.`);
}

/** A link to something hidden would show its label, and one to nothing would make it known. */
function checkTarget(scope: AccessScope, id: string): void {
  if (!scope.knowsTopic(id)) throw new SemrecError('NOT_FOUND', `there is nothing called ${quoted(id)}`);
}

/** What was on offer once still takes feedback, since a click may arrive after its item has gone. */
function isUnannounced({ graph: { withdrawn, variants, interactions } }: AccessScope, item: Node): boolean {
  const product = variants.productOf(item);
  const holds = [item, product].flatMap((node) => withdrawn.holdsOn(node));
  return (
    holds.some(({ reason }) => reason === 'UNPUBLISHED' || reason === 'SCHEDULED') &&
    interactions.byItem.count(product) === 0
  );
}

export function ownFeedback<E extends Omit<FeedbackEvent, 'at'>>(scope: AccessScope, event: E): E {
  const { graph, caller } = scope;
  const { user, kind, value = NaN, id, order, context } = event;
  // What a visitor had yet to send when they signed in comes with the account's token.
  const author = graph.ids.term(user, 'user');
  const isMerged = caller.role === 'user' && author !== caller.user && graph.accountOf(author) === caller.user;
  if (!isMerged) scope.own(user);
  checkLengths('detail', { id, order, context });
  const item = graph.nodeOf(graph.ids.term(event.item, 'item'));
  if (!graph.inCatalogue(item) || (caller.role === 'user' && isUnannounced(scope, item)))
    throw new SemrecError('NOT_FOUND', `there is no item ${quoted(event.item)}`);
  // Where no scale is set, one wild rating would change what everybody's ratings mean.
  const { min, max } = graph.interactions.scales.of(item);
  if (kind === 'RATING' && (value < min || value > max))
    throw badInput(`the rating ${value} is off the scale of ${min} to ${max}`);
  // An id belongs to whoever uses it first, so each user has ids of their own.
  return isMerged
    ? { ...event, user: spelledOut(graph.accountOf(author)), id: id && `${author} ${id}` }
    : { ...event, id: id && `${caller.user} ${id}` };
}

export function checkOwnInterests(scope: AccessScope, interests: readonly InterestInput[]): void {
  const { graph, caller } = scope;
  if (graph.interests.statementsBy(graph.nodeOf(caller.user ?? '')).length + interests.length > MAX_INTERESTS)
    throw new SemrecError('LIMIT_EXCEEDED', `A user can state at most ${MAX_INTERESTS} interests.`);
  for (const { topic, context } of interests) {
    checkTarget(scope, topic);
    checkLengths('detail', { context });
  }
}

/** Their label, and the properties that the admin has named in a domain or a requirement. */
export function checkOwnProfile(scope: AccessScope, { id, label, class: type, facts = [] }: EntityInput): void {
  const { privacy, properties, roles } = scope.graph;
  scope.own(id);
  if (type !== undefined) throw forbidden('A user cannot set their class.');
  checkLengths('value', { label });

  for (const { property, values = [], resources = [] } of facts) {
    if (
      !privacy.isUsersToSet(properties.termOf(property)) ||
      properties.nodesOf(property).some((node) => roles.isPrivate(node))
    )
      throw forbidden(
        `A user can set only the properties that a domain's userAttributes or a requirement names, and ${quoted(property)} is none.`,
      );
    for (const value of values) checkLengths('value', { value });
    for (const target of resources) checkTarget(scope, target);
  }
}
