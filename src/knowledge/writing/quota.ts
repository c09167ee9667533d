import { sum } from '../../common/collections.js';
import { SemrecError } from '../../common/errors.js';
import { erasureMarker } from '../definitions/settings/bookkeeping.js';
import { isVisitorIri } from '../definitions/visitor.js';
import type { Term } from '../rdf/term.js';
import type { Draft } from './draft.js';

/** Anybody can be any number of visitors, and none of them lasts long. An account may gather a history over years. */
const QUOTAS = {
  visitor: { events: 2000, facts: 500 },
  account: { events: 100_000, facts: 5000 },
};

const COUNTED = {
  events: 'events, counting those that they have removed',
  facts: 'interests, rejections and attributes together',
};

/**
 * Refuses a write by a user's own token that would leave them with more than their share. A removal or a merge leaves
 * a marker, which counts as an event. So removing is never refused, and writing and removing in turn ends too.
 */
export function checkQuota(draft: Draft, user: Term): void {
  const { events, facts, bookkeeping, terms } = draft.tables;
  const holder = isVisitorIri(user) ? 'visitor' : 'account';
  const nodes = draft.namesOf(user);
  const markers = [...new Set([user, ...nodes.map((node) => terms.term(node))])].map(erasureMarker);
  const growth = draft.growthOf(user);
  const check = (kind: keyof typeof COUNTED, more: number, stored: readonly number[]) => {
    const most = QUOTAS[holder][kind];
    if (more > 0 && sum(stored) + more > most)
      throw new SemrecError(
        'LIMIT_EXCEEDED',
        `A ${holder === 'visitor' ? 'visitor' : 'user'} can store at most ${most} ${COUNTED[kind]}.`,
        { data: { isQuota: true } },
      );
  };
  check('events', growth.events + growth.merges, [
    ...nodes.map((node) => events.bySubject.count(node)),
    ...markers.map((marker) => bookkeeping.removalsNaming(marker).size + bookkeeping.mergedInto(marker).size),
  ]);
  check(
    'facts',
    growth.facts,
    nodes.map((node) => facts.bySubject.rows(node).filter((row) => facts.isLocal(row)).length),
  );
}
