import { sum } from '../../common/collections.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';

const gainAt = (position: number) => 1 / Math.log2(position + 2);

/** Normalised discounted cumulative gain of a list that was cut at `k`. */
export function ndcg(ranked: readonly Node[], relevant: ReadonlySet<Node>, k: number): number {
  let ideal = 0;
  for (let position = 0; position < Math.min(k, relevant.size); position++) ideal += gainAt(position);
  return ranked.reduce((gain, item, position) => (relevant.has(item) ? gain + gainAt(position) : gain), 0) / ideal;
}

export const mean = (numbers: readonly number[]): number => sum(numbers) / Math.max(1, numbers.length);

export function standardError(numbers: readonly number[]): number {
  const centre = mean(numbers);
  return Math.sqrt(mean(numbers.map((number) => (number - centre) ** 2)) / Math.max(1, numbers.length - 1));
}

export interface Errors {
  readonly mae: number;
  readonly rmse: number;
}

export const errorsOf = (differences: readonly number[]): Errors => ({
  mae: mean(differences.map(Math.abs)),
  rmse: Math.sqrt(mean(differences.map((difference) => difference ** 2))),
});
