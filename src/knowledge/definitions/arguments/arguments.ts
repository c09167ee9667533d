import { MAX_PAGE_SIZE } from '../limits.js';
import type { ArgumentDeclaration } from './declaration.js';

const MAX_LIST_LENGTH = 100_000;
const MAX_PROFILE_ADDITIONS = 1000;

/**
 * The arguments of a request for a ranked list. The schema, the request types, scenarios, `semrec recommend`, the client,
 * validation, the access rules and the reference page all follow from these.
 */
export const ARGUMENTS = {
  user: {
    type: 'ID',
    group: 'user',
    exposure: 'user',
    description: 'Whose list it is. An unknown user is a visitor with no history, not an error.',
  },
  likes: {
    type: '[ID]',
    group: 'profile',
    exposure: 'items',
    max: MAX_PROFILE_ADDITIONS,
    description: 'Items to count as liked, for this request only.',
  },
  dislikes: {
    type: '[ID]',
    group: 'profile',
    exposure: 'items',
    max: MAX_PROFILE_ADDITIONS,
    description: 'Items to count as disliked, for this request only.',
  },
  recent: {
    type: '[ID]',
    group: 'profile',
    exposure: 'items',
    max: MAX_PROFILE_ADDITIONS,
    description:
      'What the person has just looked at, oldest first. These are left out of the list, and nothing is stored.',
  },
  cart: {
    type: '[ID]',
    group: 'profile',
    exposure: 'items',
    max: 200,
    description: 'What they are about to buy. The list completes it, and leaves it out.',
  },
  interests: {
    type: '[InterestInput]',
    group: 'profile',
    exposure: 'interests',
    max: MAX_PROFILE_ADDITIONS,
    description: 'Interests for this request only.',
  },
  context: {
    type: 'String',
    group: 'profile',
    exposure: 'plain',
    scenario: 'replaces',
    description: 'Interests held in this context count for more, and those held in another for less.',
  },
  includeSeen: {
    type: 'Boolean',
    group: 'profile',
    exposure: 'plain',
    scenario: 'replaces',
    description: 'Keep the items that have feedback from this user. By default, false.',
  },
  search: {
    type: 'String',
    group: 'profile',
    exposure: 'plain',
    max: 200,
    description: 'Only items that match these words, the best matches first. The person’s taste breaks near ties.',
  },
  notBecause: {
    type: '[ID]',
    group: 'profile',
    exposure: 'grounds',
    max: MAX_PROFILE_ADDITIONS,
    description: 'Give no reasons through these items, topics or properties, for this request only.',
  },
  scenario: {
    type: 'String',
    group: 'list',
    exposure: 'plain',
    description: 'A saved set of arguments. It gives those that are left out.',
  },
  domain: {
    type: 'ID',
    group: 'list',
    exposure: 'domain',
    scenario: 'replaces',
    description: 'Only the items of this domain, or of this class with its subclasses.',
  },
  where: {
    type: 'Constraint',
    group: 'list',
    exposure: 'constraint',
    scenario: 'adds',
    description: 'A filter that must hold. It is applied before the list is cut.',
  },
  relax: { type: 'String', group: 'list', exposure: 'plain', description: 'The token of a relaxation to apply.' },
  prefer: {
    type: '[Preference]',
    group: 'list',
    exposure: 'plain',
    max: 20,
    scenario: 'adds',
    description: 'Raise or lower matching items without removing any.',
  },
  candidates: {
    type: '[ID]',
    group: 'list',
    exposure: 'plain',
    max: MAX_LIST_LENGTH,
    description: 'Rank these items only.',
  },
  exclude: {
    type: '[ID]',
    group: 'list',
    exposure: 'plain',
    max: MAX_LIST_LENGTH,
    scenario: 'adds',
    description: 'Leave these items out.',
  },
  leaveOut: {
    type: '[FeedbackKind]',
    group: 'list',
    exposure: 'plain',
    max: 10,
    scenario: 'replaces',
    description: 'Which kinds of feedback take an item off the user’s list. By default, all. A dislike always does.',
  },
  includeNegative: {
    type: 'Boolean',
    group: 'list',
    exposure: 'plain',
    default: false,
    description: 'Keep the items whose score is negative.',
  },
  strategy: {
    type: 'Strategy',
    group: 'list',
    exposure: 'plain',
    scenario: 'replaces',
    description: 'Which paths count. By default, AUTO.',
  },
  distinctBy: {
    type: '[ID]',
    group: 'list',
    exposure: 'properties',
    max: 10,
    scenario: 'replaces',
    description: 'At most one item for each combination of these properties’ values, across all pages.',
  },
  diversity: {
    type: 'Float',
    group: 'list',
    exposure: 'plain',
    max: 1,
    scenario: 'replaces',
    description: '0, the default, ranks by score alone; 1 favours variety most. It reorders, and changes no score.',
  },
  surprises: {
    type: 'Int',
    group: 'list',
    exposure: 'plain',
    max: MAX_PAGE_SIZE,
    scenario: 'replaces',
    description:
      'How many places at the end of the page go to a labelled surprise: a new or little-rated item. By default, none.',
  },
  first: {
    type: 'Int',
    group: 'page',
    exposure: 'plain',
    max: MAX_PAGE_SIZE,
    scenario: 'replaces',
    description: 'How many items to return. By default, 10.',
  },
  after: {
    type: 'String',
    group: 'page',
    exposure: 'plain',
    description: 'A cursor. The page is ranked live, without the items served up to there. A list ends at 1,000.',
  },
} as const satisfies Record<string, ArgumentDeclaration>;
