import { addTo } from '../../common/collections.js';
import { SparseBuilder } from '../../common/linalg/sparse.js';
import { latentFactors } from './latent-factors.js';

const HISTORY_SHRINKAGE = 10;
/** What a pair of items counts within one domain, where a pair across two counts 1. */
const WITHIN_DOMAIN = 0.5;

/**
 * The few broad tastes that carry over from one domain to another: a step from PureSVD toward the factors of the
 * cross-covariance (Tucker 1958). A person's part in each domain is a row of negative weight, which takes back some of
 * what their whole history says of pairs within it.
 */
export const crossDomainSvd = latentFactors('crossDomainSvd', {
  rankFor: () => 16,
  damping: 0.3,
  rowsOf({ starts, columns, values }, { graph, items }) {
    const { apart } = graph.domains;
    if (apart.length === 0) return undefined;
    const domains = items.map((item) => apart.findIndex((domain) => domain.has(item)));
    const rows = new SparseBuilder();
    const weights: number[] = [];
    function addRow(parts: readonly number[][], weight: number): void {
      for (const part of parts)
        for (const n of part) rows.add(columns[n], values[n] / Math.sqrt(part.length + HISTORY_SHRINKAGE));
      rows.endRow();
      weights.push(weight);
    }
    for (let user = 0; user + 1 < starts.length; user++) {
      const parts = new Map<number, number[]>();
      for (let n = starts[user]; n < starts[user + 1]; n++) addTo(parts, domains[columns[n]], n);
      addRow([...parts.values()], 1);
      for (const part of parts.values()) addRow([part], WITHIN_DOMAIN - 1);
    }
    return { matrix: rows.finish(), weights: Float64Array.from(weights) };
  },
});
