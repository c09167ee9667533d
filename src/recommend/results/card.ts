import { cached } from '../../knowledge/index/caches.js';
import { predicatesNamed } from '../../knowledge/index/identity/property-names.js';
import type { Scope } from '../../knowledge/index/privacy/scope.js';
import type { FactGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import { salienceOf } from '../../knowledge/naming/meanings.js';
import {
  NAMES_OF_CURRENCIES,
  NAMES_OF_IMAGES,
  NAMES_OF_PRICES,
  NAMES_OF_URLS,
  namesClass,
  namesContentUrl,
  namesOffer,
} from '../../knowledge/naming/property-words.js';
import { isBlank, isLiteral, numberOf, textOf } from '../../knowledge/rdf/term.js';
import { glossaryOf } from '../reasons/glossary.js';

// What a card shows of an item, found from the usual properties of any vocabulary.

export const CARD_FIELDS = ['image', 'url', 'price', 'currency'] as const;

const propertiesOf = cached(['facts'], (graph: FactGraph) => {
  const each = (tests: typeof NAMES_OF_URLS) => tests.flatMap((names) => predicatesNamed(graph, names));
  return {
    image: each(NAMES_OF_IMAGES),
    url: each(NAMES_OF_URLS),
    price: each(NAMES_OF_PRICES),
    currency: each(NAMES_OF_CURRENCIES),
    offer: each([namesOffer]),
    contentUrl: each([namesContentUrl]),
  };
});

interface Viewed {
  readonly graph: UserItemGraph;
  readonly node: Node;
  readonly scope: Scope;
}

/** Those that are open, of the likeliest property first. */
function valuesOf({ graph, node, scope }: Viewed, predicates: readonly Node[]): Node[] {
  return predicates
    .flatMap((predicate) => (scope.reads(node, predicate) ? graph.resources.values(node, [predicate]) : []))
    .filter((value) => isLiteral(graph.terms.term(value)) || scope.sees(value));
}

const behind = (thing: Viewed, predicates: readonly Node[]) =>
  valuesOf(thing, predicates).map((node) => ({ ...thing, node }));

/** A page can put it in a link as it is: it is never `javascript:` or the like. */
function addressAmong({ graph: { terms } }: Viewed, values: readonly Node[], allowed = /^https?:/): string | undefined {
  const texts = values
    .map((value) => terms.term(value))
    .flatMap((term) => (isBlank(term) ? [] : isLiteral(term) ? textOf(term).trim() : term));
  return texts.find((text) => text !== '' && allowed.test(URL.parse(text, 'https://page.invalid')?.href ?? ''));
}

export function imageOf(item: Viewed): string | undefined {
  const { image, contentUrl } = propertiesOf(item.graph);
  return addressAmong(
    item,
    behind(item, image).flatMap((picture) => [...valuesOf(picture, contentUrl), picture.node]),
    /^(https?:|data:image\/)/,
  );
}

export const urlOf = (item: Viewed): string | undefined =>
  addressAmong(item, valuesOf(item, propertiesOf(item.graph).url));

/** A product's variants and an item's offers, or else the item itself. */
function sellersOf(item: Viewed): Viewed[] {
  const { variants, withdrawn } = item.graph;
  const offered = variants.of(item.node).filter((variant) => !withdrawn.has(variant));
  const things = offered.length > 0 ? offered.map((node) => ({ ...item, node })) : [item];
  return things.flatMap((thing) => [thing, ...behind(thing, propertiesOf(item.graph).offer)]);
}

/** The lowest at which it can be had. Shops write a sale price of 0 for none. */
export function priceOf(item: Viewed): number | undefined {
  const prices = sellersOf(item).flatMap((seller) => {
    const amounts = valuesOf(seller, propertiesOf(item.graph).price).flatMap(
      (value) => numberOf(item.graph.terms.term(value)) ?? [],
    );
    return amounts.find((amount) => amount > 0) ?? amounts.slice(0, 1);
  });
  return prices.length > 0 ? Math.min(...prices) : undefined;
}

export function currencyOf(item: Viewed): string | undefined {
  const [value] = sellersOf(item).flatMap((seller) => valuesOf(seller, propertiesOf(item.graph).currency));
  return value ? item.graph.resources.label(value) : undefined;
}

export function openFactsOf({ graph, node, scope }: Viewed): Row[] {
  const rows = graph.resources.factsFrom(node);
  return rows.filter((row) => scope.reads(node, graph.facts.predicate.get(row)));
}

/** A shared year is a weak reason, but on a card it tells a film from its remake. */
const YEAR_ON_A_CARD = 2.4;

/** The most telling first. Its class, its price and its links to other items have other places. */
export function tellingFactsOf(item: Viewed): Row[] {
  const { facts, roles, items } = item.graph;
  const glossary = glossaryOf(item.graph);
  const worthOf = (row: Row) => {
    const [predicate, value] = [facts.predicate.get(row), facts.object.get(row)];
    const meaning = glossary.meaningOf(predicate);
    if (!roles.givesReasons(predicate) || namesClass(roles.words(predicate)) || items.has(value)) return 0;
    if (meaning === 'time') return YEAR_ON_A_CARD;
    return meaning !== 'price' && glossary.isFitToName(predicate, value) ? salienceOf(meaning) : 0;
  };
  return openFactsOf(item)
    .map((row) => ({ row, worth: worthOf(row) }))
    .filter(({ worth }) => worth > 0)
    .sort((a, b) => b.worth - a.worth || facts.compare(a.row, b.row))
    .map(({ row }) => row);
}
