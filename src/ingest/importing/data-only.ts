import { quoted, SemrecError } from '../../common/errors.js';
import type { ImportOptions, ImportPart } from '../../knowledge/definitions/import.js';
import { SETTINGS_GRAPH } from '../../knowledge/definitions/settings/quads.js';
import { isSourceGraph } from '../../knowledge/definitions/source.js';
import { classAndSubclasses } from '../../knowledge/index/catalogue/item-classes.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Quad } from '../../knowledge/rdf/term.js';
import { OVERRIDDEN, owl, rdf, rdfs, semrec } from '../../knowledge/rdf/vocabulary.js';
import { isRuleVocabulary } from '../../knowledge/rules/swrl-rdf.js';

/** Each would copy a private property's values to another. */
const PROPERTY_AXIOMS = [rdfs('subPropertyOf'), owl('inverseOf')];

const isAdminsAlone = (quad: Quad) =>
  quad.graph === SETTINGS_GRAPH ||
  isSourceGraph(quad.graph) ||
  quad.predicate === OVERRIDDEN ||
  isRuleVocabulary(quad) ||
  PROPERTY_AXIOMS.includes(quad.predicate);

function refuse(what: string): never {
  throw new SemrecError('FORBIDDEN', `The feed key cannot import ${what}.`);
}

/** A new item class would show what is already stored of its instances to everybody. */
function checkClass({ ids, classes, tables, terms, items, aliases }: Graph, id: string): void {
  const iri = ids.term(id, 'resource');
  const instances = (type: number) =>
    tables.facts
      .to(type, tables.vocabulary(rdf('type')))
      .map((row) => aliases.representative(tables.facts.subject.get(row)));
  if (classes.has(terms.find(iri))) return;
  if (
    iri === semrec('User') ||
    [...classAndSubclasses(tables, iri)].flatMap(instances).some((node) => !items.has(node))
  )
    refuse(`${quoted(id)} as a new item class, since it has instances already`);
}

/** What decides who sees what, and the sources that mutations write to, are the admin's. */
export async function* dataIn(
  parts: AsyncIterable<ImportPart>,
  { itemClasses = [], offerDespite = [] }: ImportOptions,
  index: { readonly graph: Graph },
): AsyncGenerator<ImportPart> {
  if (offerDespite.length > 0) refuse('with a choice to offer what is held back, since that holds for every source');
  for (const id of itemClasses) checkClass(index.graph, id);
  for await (const part of parts) {
    if (part.type === 'rules' || (part.type === 'rdf' && part.quads.some(isAdminsAlone)))
      refuse('settings or rules, axioms about properties, or an export');
    if (part.type === 'file' && part.source.startsWith('_')) refuse(`into the source ${quoted(part.source)}`);
    if (part.type === 'mapping' && part.mapping.as === 'items' && part.mapping.class)
      checkClass(index.graph, part.mapping.class);
    yield part;
  }
}
