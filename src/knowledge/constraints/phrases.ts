import { conjunctsOf, type Constraint, type Test } from '../definitions/constraint.js';
import { propertyName } from '../index/identity/property-names.js';
import type { FactGraph, ItemGraph } from '../index/readers.js';
import { valuesAlong } from '../index/search/value-indexes.js';
import { NONE, type Node } from '../index/tables/dictionary.js';
import { localName, wordsOf } from '../rdf/ids.js';
import { isNumeric, valueOf, type Value } from '../rdf/term.js';

const LIST = new Intl.ListFormat('en', { type: 'disjunction' });
const MOST_LISTED = 5;

/** As a domain calls it in its filters. An acronym keeps its capitals. */
function labelInForms({ settings, roles, terms }: FactGraph, predicate: Node): string | undefined {
  const declared = settings.domains.flatMap(({ features = [], userAttributes = [] }) => [
    ...features,
    ...userAttributes,
  ]);
  const label = declared.find((one) => one.label && one.property === terms.term(roles.usual(predicate)))?.label;
  return label?.replace(/^\p{Lu}(?=\p{Ll})/u, (capital) => capital.toLowerCase());
}

export function propertyPhrase(graph: FactGraph, chain: readonly string[]): string {
  const { properties, ids } = graph;
  const nameOf = (id: string) => {
    const node = properties.nodesOf(id).at(0);
    return node
      ? (labelInForms(graph, node) ?? propertyName(graph, node))
      : wordsOf(localName(ids.term(id, 'property')));
  };
  return chain.map(nameOf).join("'s ");
}

/** Years have no separator. */
export function valuePhrase(graph: ItemGraph, value: Value): string {
  if (typeof value === 'number')
    return value.toLocaleString('en', { useGrouping: Math.abs(value) >= 10_000, maximumFractionDigits: 10 });
  const node = typeof value === 'string' && value.includes(':') ? graph.nodeOf(graph.ids.resourceTerm(value)) : NONE;
  return node && graph.privacy.view.has(node) ? graph.resources.label(node) : String(value);
}

function testPhrase(graph: ItemGraph, { property, oneOf, min, max, within, contains, near, exists }: Test): string {
  const shown = (value: Value) => valuePhrase(graph, value);
  const subject = property ? propertyPhrase(graph, property) : contains === undefined ? 'it' : 'its name';
  const choices = oneOf && [
    ...oneOf.slice(0, MOST_LISTED).map(shown),
    ...(oneOf.length > MOST_LISTED ? [`${oneOf.length - MOST_LISTED} more`] : []),
  ];
  const parts = [
    choices && `is ${LIST.format(choices) || 'one of nothing'}`,
    min !== undefined && `is at least ${shown(min)}`,
    max !== undefined && `is at most ${shown(max)}`,
    within !== undefined && `falls under ${shown(within)}`,
    contains !== undefined && `contains "${contains}"`,
    near && `is within ${shown(near.kilometres)} km of ${near.latitude}, ${near.longitude}`,
  ].filter(Boolean);
  return parts.length > 0
    ? `${subject} ${parts.join(' and ').replace(' and is at most', ' and at most')}`
    : `${subject} is ${exists ? '' : 'not '}given`;
}

/** "price is at most 15,000 and brand is Kia or MG" */
export function constraintPhrase(graph: ItemGraph, constraint: Constraint): string {
  const phrases = conjunctsOf(constraint).map(({ any, not, ...test }) => {
    if (any) return `either ${any.map((part) => constraintPhrase(graph, part)).join(', or ')}`;
    if (!not) return testPhrase(graph, test);
    const [only, ...more] = conjunctsOf(not);
    const isSimple =
      more.length === 0 && only?.oneOf && Object.values(only).filter((value) => value !== undefined).length === 2;
    return isSimple
      ? testPhrase(graph, only).replace(' is ', ' is not ')
      : `it is not so that ${constraintPhrase(graph, not)}`;
  });
  return phrases.join(' and ') || 'anything';
}

/** What an item has, for saying why it fails: "it is 19,990". */
export function actualPhrase(graph: ItemGraph, item: Node, property: readonly string[]): string {
  const values = valuesAlong(
    graph,
    item,
    property.map((id) => graph.properties.nodesOf(id)),
  ).slice(0, MOST_LISTED);
  const shown = (value: Node) =>
    isNumeric(graph.terms.term(value))
      ? valuePhrase(graph, valueOf(graph.terms.term(value)))
      : graph.resources.label(value);
  return values.length > 0 ? `it is ${values.map(shown).join(', ')}` : 'it has none';
}
