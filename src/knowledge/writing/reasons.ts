import { badInput, quoted, SemrecError } from '../../common/errors.js';
import type { Command } from '../definitions/command.js';
import { REJECTS, REJECTS_KIND } from '../rdf/vocabulary.js';
import type { Draft } from './draft.js';
import { subjectTerm } from './feedback.js';

/** "Not because of this", and taking that back. */
export function judgeReason(
  draft: Draft,
  { type, user, because, kind }: Extract<Command, { type: 'rejectReason' | 'restoreReason' }>,
): void {
  const { ids, tables, terms, users } = draft.graph;
  if ((because === undefined) === (kind === undefined)) throw badInput('give either `because` or `kind`');
  if (kind === 'POPULAR' || kind === 'PREFERENCE' || kind === 'SURPRISE')
    throw badInput(`${kind} paths cannot be rejected`);
  const subject = subjectTerm(ids, user, 'user');
  if (!users.has(draft.graph.nodeOf(subject))) throw new SemrecError('NOT_FOUND', `there is no user ${quoted(user)}`);
  const [predicate, object] =
    because === undefined
      ? [REJECTS_KIND, `"${kind}"`]
      : [REJECTS, ids.anyTerm(because, ['item', 'resource', 'property'])];
  if (type === 'restoreReason')
    return draft.removeFacts(
      draft.namesOf(subject).flatMap((name) => tables.facts.matching(name, terms.find(predicate), terms.find(object))),
    );
  if (because !== undefined && !tables.knows(terms.find(object)))
    throw new SemrecError('NOT_FOUND', `because: there is nothing called ${quoted(because)}`);
  draft.addFact({ subject, predicate, object });
}
