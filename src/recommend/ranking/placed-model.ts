import type { Model } from '../../knowledge/definitions/learned.js';
import { placeTerms, type PlacedTerms } from '../../knowledge/index/placement.js';
import type { Dictionary } from '../../knowledge/index/tables/dictionary.js';
import type { Term } from '../../knowledge/rdf/term.js';
import { placeRatings, type PlacedRatings } from '../ratings/baseline.js';
import { weightGroupsOf } from '../sources/feedback-groups.js';
import { REGISTRY } from '../sources/registry.js';

/**
 * A model in the nodes of one dictionary. It is plain data whose bulk is typed arrays, most of them the stored model's
 * own. Nothing writes to it, so threads with the same nodes can share one.
 */
export interface PlacedModel extends Pick<Partial<Model>, 'blend' | 'halfLife' | 'pace'> {
  /** The items that training knew, the most popular first. */
  readonly items: PlacedTerms;
  /** The kinds of feedback and the predicates that the blend has weights for. */
  readonly groups: PlacedTerms;
  readonly groupNames: readonly Term[];
  /** By the source's name: what its `load` gave. Absent before the first training. */
  readonly sources?: Readonly<Partial<Record<string, unknown>>>;
  readonly ratings?: PlacedRatings;
}

/** It adds the model's terms to the dictionary, so it is for the thread that writes. */
export function placeModel(terms: Dictionary, model: Partial<Model> = {}): PlacedModel {
  const { sources, propertyPaths = [], ratings, blend, halfLife, pace } = model;
  const items = placeTerms(terms, sources?.items ?? []);
  const loaded = REGISTRY.map(({ source }) => {
    const fitted = sources?.fitted[source.name];
    return [source.name, fitted && source.load ? source.load(fitted, items, terms) : fitted] as const;
  });
  const groupNames = weightGroupsOf(propertyPaths);
  return {
    items,
    groups: placeTerms(terms, groupNames),
    groupNames,
    sources: sources && Object.fromEntries(loaded),
    ratings: ratings && placeRatings(terms, ratings),
    blend,
    halfLife,
    pace,
  };
}
