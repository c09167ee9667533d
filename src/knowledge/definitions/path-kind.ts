/** The ids of lists name these by their places, so a new one goes at the end. */
export const PATH_KINDS = [
  'INTEREST',
  'SHARED_FACT',
  'DIRECT_LINK',
  'SHARED_WORDS',
  'SEQUENCE',
  'BOUGHT_TOGETHER',
  'REPEAT',
  'SIMILAR_TASTE',
  'SIMILAR_PROFILE',
  'SOCIAL',
  'RULE',
  'PREFERENCE',
  'POPULAR',
  'SURPRISE',
  'NEW',
  'SEARCH',
  'FEATURED',
] as const;
export type PathKind = (typeof PATH_KINDS)[number];
