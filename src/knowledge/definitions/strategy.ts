export const STRATEGIES = [
  'AUTO',
  'INTEREST_PATHS',
  'TAXONOMY',
  'CONTENT',
  'COLLABORATIVE',
  'RESOURCE_CONTEXT',
  'DEMOGRAPHIC',
  'AGAIN',
  'TRENDING',
  'NEW',
  'POPULAR',
] as const;
export type Strategy = (typeof STRATEGIES)[number];

/** The others are about the present, which hiding old feedback cannot measure. */
export const EVALUATED_STRATEGIES = STRATEGIES.filter((strategy) => strategy !== 'TRENDING' && strategy !== 'NEW');
