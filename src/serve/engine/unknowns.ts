import type { Command } from '../../knowledge/definitions/command.js';
import { isHttp } from '../../knowledge/definitions/web-source.js';
import type { Graph } from '../../knowledge/index/graph.js';
import { spelledOut } from '../../knowledge/rdf/ids.js';

// What is worth looking up in the background, as ids that mean the same wherever they are used.

export function undescribed({ ids, terms, resources }: Graph, mentioned: readonly string[]): string[] {
  const iris = mentioned.map((id) => ids.resourceTerm(id));
  return iris.filter((iri) => isHttp(iri) && resources.factsFrom(terms.find(iri)).length === 0);
}

export function subjectsWritten(graph: Graph, command: Command): string[] {
  switch (command.type) {
    case 'setInterests':
      return undescribed(
        graph,
        command.interests.map(({ topic }) => topic),
      );
    case 'recordFeedback':
      return undescribed(
        graph,
        command.feedback.map(({ item }) => item),
      );
    case 'upsertItems':
      return command.items.map(({ id }) => spelledOut(graph.ids.term(id, 'item')));
    case 'upsertUsers':
      return command.users.map(({ id }) => spelledOut(graph.ids.term(id, 'user')));
    default:
      return [];
  }
}
