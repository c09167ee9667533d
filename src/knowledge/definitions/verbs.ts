/** What a CONSUME event can be said to have been. */
export const VERBS = ['BOUGHT', 'WATCHED', 'READ', 'LISTENED', 'PLAYED', 'USED', 'VISITED', 'CHOSE'] as const;
export type Verb = (typeof VERBS)[number];
