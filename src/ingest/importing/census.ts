import { compareText } from '../../common/collections.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import type { ImportSummary } from '../../knowledge/definitions/import.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { rdf, semrec } from '../../knowledge/rdf/vocabulary.js';

export function* censusOf({
  items,
  users,
  resources,
  tables: { facts, events },
}: Graph): Work<Pick<ImportSummary, 'totals' | 'feedbackOutsideCatalogue'>> {
  let feedback = 0;
  let feedbackOutsideCatalogue = 0;
  yield* forEach(events.rows(), (row) => {
    if (!events.counts(row)) return;
    feedback++;
    if (!items.has(resources.itemsNamed(events.object.get(row))[0])) feedbackOutsideCatalogue++;
  });
  return {
    totals: { items: items.size, users: users.size, facts: facts.statedSize, feedback },
    feedbackOutsideCatalogue,
  };
}

export function commonestClasses({ tables: { facts }, terms }: Graph): ImportSummary['commonestClasses'] {
  const type = terms.find(rdf('type'));
  const counts = new Map<Node, number>();
  for (const row of facts.rows()) {
    if (facts.predicate.get(row) === type)
      counts.set(facts.object.get(row), (counts.get(facts.object.get(row)) ?? 0) + 1);
  }
  counts.delete(terms.find(semrec('User')));
  return Array.from(counts, ([node, instances]) => ({ iri: terms.term(node), instances }))
    .sort((a, b) => b.instances - a.instances || compareText(a.iri, b.iri))
    .slice(0, 8);
}
