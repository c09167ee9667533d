import { rowShares } from '../../common/linalg/sparse.js';
import { latentFactors } from './latent-factors.js';

const USUAL_HISTORY_SHARE = 0.4;

/** PureSVD (Cremonesi, Koren and Turrin 2010) of the degree-damped feedback. It links items that no one person has both of. */
export const pureSvd = latentFactors('pureSvd', {
  rankFor: (size) => Math.max(80, Math.sqrt(size)),
  damping: 0.4,
  rowsOf: (matrix) => ({ matrix, weights: rowShares(matrix, USUAL_HISTORY_SHARE) }),
});
