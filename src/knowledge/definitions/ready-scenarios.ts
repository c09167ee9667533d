import type { Scenario } from './scenario.js';

type Ready = Pick<Scenario, 'name'> & Partial<Scenario>;

/** A shop goes on offering what was looked at, or left in a cart. */
const UNBOUGHT = ['CONSUME', 'RATING'] as const;
const first = 8;

/** The places that most sites of a kind have. They name no property, and so fit any catalogue. */
export const READY_SCENARIOS = {
  shop: [
    { name: 'home', arguments: { first, leaveOut: UNBOUGHT, diversity: 0.2 } },
    { name: 'because', row: 'LIKE_OWN_ITEM', arguments: { first } },
    { name: 'more-of', row: 'MORE_OF_OWN_FACT', arguments: { first } },
    { name: 'trending', arguments: { first, leaveOut: UNBOUGHT, strategy: 'TRENDING' } },
    { name: 'new', arguments: { first, leaveOut: UNBOUGHT, strategy: 'NEW' } },
    { name: 'similar', row: 'SIMILAR_ITEMS', arguments: { first, leaveOut: UNBOUGHT } },
    { name: 'bought-together', row: 'BOUGHT_TOGETHER', arguments: { first: 4, leaveOut: UNBOUGHT } },
    { name: 'cart', arguments: { first: 4, leaveOut: UNBOUGHT } },
    { name: 'buy-again', arguments: { first, strategy: 'AGAIN' } },
    { name: 'search', arguments: { first: 24, includeSeen: true } },
    { name: 'email', arguments: { first: 6, leaveOut: UNBOUGHT, diversity: 0.4 } },
  ],
  media: [
    { name: 'home', arguments: { first, diversity: 0.3, surprises: 1 } },
    { name: 'because', row: 'LIKE_OWN_ITEM', arguments: { first } },
    { name: 'more-of', row: 'MORE_OF_OWN_FACT', arguments: { first } },
    { name: 'trending', arguments: { first, strategy: 'TRENDING' } },
    { name: 'new', arguments: { first, strategy: 'NEW' } },
    { name: 'similar', row: 'SIMILAR_ITEMS', arguments: { first } },
    {
      name: 'again',
      title: [{ text: 'Back to your favourites' }, { text: 'Zurück zu deinen Favoriten', language: 'de' }],
      arguments: { first, strategy: 'AGAIN' },
    },
    { name: 'search', arguments: { first: 24, includeSeen: true } },
    { name: 'email', arguments: { first: 6, diversity: 0.4 } },
  ],
} satisfies Record<string, Ready[]>;
