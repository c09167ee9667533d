import type { FeatureName } from '../definitions/learned.js';
import type { Term } from '../rdf/term.js';
import type { Feature, Features } from './features/features.js';
import { NONE, type Dictionary, type Node } from './tables/dictionary.js';

// A stored model has rows for terms. These tables find the rows by node, and are plain data that threads can share.

export interface PlacedTerms {
  /** By row. */
  readonly nodes: Int32Array;
  /** By node: one more than its row. */
  readonly rows: Int32Array;
}

const tableFor = (nodes: Int32Array) => new Int32Array(1 + nodes.reduce((a, b) => Math.max(a, b), NONE));

export function placeTerms(terms: Dictionary, list: readonly Term[]): PlacedTerms {
  const nodes = Int32Array.from(list, (term) => terms.intern(term));
  const rows = tableFor(nodes);
  nodes.forEach((node, row) => node && (rows[node] = row + 1));
  return { nodes, rows };
}

/** -1 for a node that training did not know. */
export const rowOf = ({ rows }: Pick<PlacedTerms, 'rows'>, node: Node): number =>
  node < rows.length ? rows[node] - 1 : -1;

/** Features with the same value form a chain, from the last one back. */
export interface PlacedFeatures {
  /** By value: one more than the row of its last feature. */
  readonly rows: Int32Array;
  /** By row: the row before it in its chain, or -1. */
  readonly earlier: Int32Array;
  readonly propertyPaths: Int32Array;
}

export function placeFeatures(terms: Dictionary, names: readonly FeatureName[]): PlacedFeatures {
  const values = Int32Array.from(names, ([, value]) => terms.intern(value));
  const rows = tableFor(values);
  const earlier = values.map((value, row) => {
    const before = rows[value] - 1;
    rows[value] = row + 1;
    return before;
  });
  return { rows, earlier, propertyPaths: Int32Array.from(names, ([propertyPath]) => terms.intern(propertyPath)) };
}

/** -1 for a feature that training did not know. */
export function rowOfFeature(placed: PlacedFeatures, features: Features, feature: Feature): number {
  const propertyPath = features.propertyPath.get(feature);
  let row = rowOf(placed, features.value.get(feature));
  while (row >= 0 && placed.propertyPaths[row] !== propertyPath) row = placed.earlier[row];
  return row;
}
