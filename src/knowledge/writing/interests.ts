import { createHash } from 'node:crypto';
import { addTo } from '../../common/collections.js';
import { at, badInput } from '../../common/errors.js';
import type { InterestInput } from '../definitions/feedback.js';
import { MUTATIONS } from '../definitions/source.js';
import { contextKey, SET_INTEREST, type StatedInterest } from '../index/taxonomy/interests.js';
import { literalOf, type Term } from '../rdf/term.js';
import { wi } from '../rdf/vocabulary.js';
import { ownedFacts } from './belongings.js';
import type { Draft } from './draft.js';
import { subjectTerm } from './feedback.js';

export function checkWeight(weight: number): number {
  if (!(Math.abs(weight) <= 1)) throw badInput(`a weight must be from -1 to 1, not ${weight}`);
  return weight;
}

interface Wanted {
  readonly topic: Term;
  readonly context?: string;
  /** Absent to take the interest away. */
  readonly weight?: number;
}

/** Its node depends on the user, the topic and the context alone, so that stating it again replaces it. */
export function interestStatement(
  user: Term,
  { topic, weight = 1, context }: Wanted,
): { node: Term; details: [Term, Term[]][] } {
  const node =
    SET_INTEREST +
    createHash('sha256')
      .update(JSON.stringify([user, topic, contextKey(context)]))
      .digest('hex')
      .slice(0, 24);
  return {
    node,
    details: [
      [wi('topic'), [topic]],
      [wi('weight'), [literalOf(weight)]],
      [wi('context'), context?.trim() ? [`"${context.trim()}"`] : []],
    ],
  };
}

function write(draft: Draft, user: Term, wanted: Wanted): void {
  if (wanted.weight === undefined) return;
  const { node, details } = interestStatement(user, wanted);
  draft.addFact({ subject: user, predicate: wi('preference'), object: node });
  for (const [predicate, objects] of details) draft.replaceValues(node, predicate, objects, MUTATIONS);
}

/** Takes out every statement of the wanted topics, each in its context, and writes them anew. */
function change(draft: Draft, user: Term, wanted: readonly Wanted[]): void {
  const { graph } = draft;
  const keyOf = (topic: Term, context?: string) => `${graph.nodeOf(topic) || topic} ${contextKey(context)}`;
  const latest = new Map(wanted.map((interest) => [keyOf(interest.topic, interest.context), interest]));
  const isWanted = ({ topic, context }: StatedInterest) => latest.has(keyOf(graph.terms.term(topic), context));

  const byStatement = new Map<number, StatedInterest[]>();
  for (const interest of graph.interests.allOf(graph.nodeOf(user))) addTo(byStatement, interest.statement, interest);
  const affected = [...byStatement].filter(([, interests]) => interests.some(isWanted));
  draft.removeFacts(
    ownedFacts(
      graph.tables,
      affected.map(([statement]) => statement),
    ),
  );

  // One statement may name several topics or contexts. Those not asked about live on in statements of their own.
  for (const { topic, weight, context } of affected.flatMap(([, interests]) =>
    interests.filter((one) => !isWanted(one)),
  )) {
    write(draft, user, { topic: graph.terms.term(topic), weight, context });
  }
  for (const interest of latest.values()) write(draft, user, interest);
}

export function setInterests(draft: Draft, user: string, interests: readonly InterestInput[]): void {
  const { ids } = draft.graph;
  const resolve = ({ topic, weight, context }: InterestInput) => ({
    topic: ids.resourceTerm(topic),
    weight: checkWeight(weight),
    context,
  });
  const wanted = interests.map((interest, n) => at(`interests[${n}]`, () => resolve(interest)));
  change(draft, subjectTerm(ids, user, 'user'), wanted);
}

export function removeInterest(draft: Draft, user: string, topic: string, context?: string): void {
  const { ids } = draft.graph;
  // The topic may have been set before an item came to have the same plain id.
  const topics = new Set([ids.resourceTerm(topic), ids.term(topic, 'resource')]);
  change(
    draft,
    subjectTerm(ids, user, 'user'),
    Array.from(topics, (term) => ({ topic: term, context })),
  );
}
