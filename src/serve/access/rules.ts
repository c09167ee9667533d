import { at } from '../../common/errors.js';
import type { EntityInput } from '../../knowledge/definitions/command.js';
import type { FeedbackEvent, InterestInput } from '../../knowledge/definitions/feedback.js';
import { AccessScope, actingFor } from './access-scope.js';
import {
  adminsAlone,
  chain,
  each,
  ground,
  item,
  itemClass,
  ownUser,
  PAGE,
  plain,
  RANKING,
  resource,
  type ArgumentRules,
} from './argument-rules.js';
import { forbidden, type Role } from './caller.js';
import { checkOwnInterests, checkOwnProfile, ownFeedback } from './own-writes.js';

// Who may ask for each field of the schema, and with what. The admin may ask for all, and is not checked.

/** For what no single argument decides. It takes the place of the resolver for a caller with a scope. */
export type Check = (scope: AccessScope, args: never, resolve: (args: object) => never) => unknown;

export interface Rule {
  readonly roles: readonly Role[];
  readonly args?: ArgumentRules;
  readonly check?: Check;
}

const READERS: readonly Role[] = ['user', 'backend', 'public'];

const forRoles =
  (...roles: Role[]) =>
  (names: string, args?: ArgumentRules, check?: Check): Record<string, Rule> =>
    Object.fromEntries(names.split(' ').map((name) => [name, { roles, args, check }]));
const admin = forRoles();
const feed = forRoles('feed');
/** For whoever has come as far as their object. */
const open = forRoles(...READERS, 'feed');
const read = forRoles(...READERS);
const own = forRoles('user');
/** A backend reads as the user that it names. */
const readOwn = forRoles('user', 'backend');
const ownOrFeed = forRoles('user', 'feed');

const LANGUAGE = plain('language');
const SOME_PATHS = open('paths', plain('first skip'));

/** A thing that has passed its screen reads its facts within the caller's scope. */
const DESCRIBED = {
  ...open('id iri label', LANGUAGE),
  ...read('text number values resources facts properties', plain('property ids language')),
};

const NARROWING = {
  ...open('nodes edges pageInfo relaxations', PAGE),
  ...read('facets', { ...plain('first ignoreOwn'), properties: each(chain) }),
};

const QUERY = {
  ...read('recommendations explain bundle', { ...RANKING, item, domains: each(itemClass) }),
  ...read('rows', { ...RANKING, ...plain('scenarios'), item }),
  ...read('items', { ...RANKING, ...plain('orderBy'), ignorePolicies: adminsAlone }),
  ...read('item resource', plain('id')),
  ...read('domains _service'),
  ...read('resources', { ...plain('search first'), class: itemClass }),
  ...read('paths', { ...plain('first maxSteps'), from: resource, to: resource }),
  ...read(
    '_entities',
    plain('representations'),
    (
      scope,
      args: { representations: { __typename?: unknown; id?: unknown }[] },
      resolve: (args: object) => unknown[],
    ) =>
      args.representations.map((reference) => {
        try {
          if (reference.__typename === 'User') scope.own(String(reference.id));
          return resolve({ representations: [reference] })[0];
        } catch (error) {
          return error;
        }
      }),
  ),
  ...readOwn('user', { id: ownUser }),
  ...own('tokenHolder'),
  ...feed('mapping'),
  ...admin('firstLines overview sources previewScenario'),
  ...admin(
    'users settings ruleSets training documents enrichment enrichmentForecast matches scenarios report experiment preview',
  ),
};

/** A backend's events keep their ids, so that an order is the same one when it comes again in an export. */
const clearedFeedback = (scope: AccessScope, event: FeedbackEvent): FeedbackEvent =>
  scope.caller.role === 'backend'
    ? { ...ownFeedback(new AccessScope(scope.graph, actingFor(scope.graph, event.user)), event), id: event.id }
    : ownFeedback(scope, event);

const MUTATION = {
  ...forRoles('user', 'backend', 'feed')(
    'recordFeedback',
    plain('feedback'),
    (scope, { feedback }: { feedback: FeedbackEvent[] }, resolve) =>
      resolve({ feedback: feedback.map((event, n) => at(`feedback[${n}]`, () => clearedFeedback(scope, event))) }),
  ),
  ...ownOrFeed(
    'setInterests',
    { ...plain('interests'), user: ownUser },
    (scope, args: { interests: InterestInput[] }, resolve) => (checkOwnInterests(scope, args.interests), resolve(args)),
  ),
  ...ownOrFeed(
    'upsertUsers',
    plain('users'),
    (scope, args: { users: EntityInput[] }, resolve) => (
      args.users.forEach((user) => checkOwnProfile(scope, user)),
      resolve(args)
    ),
  ),
  ...ownOrFeed('removeFeedback removeInterest', { ...plain('item topic context'), user: ownUser }),
  ...ownOrFeed('removeEvent', { ...plain('id'), user: ownUser }),
  ...own('restoreReason', { ...plain('kind because'), user: ownUser }),
  ...own('rejectReason', { ...plain('kind'), user: ownUser, because: ground }),
  ...own('deleteUser', { id: ownUser }),
  // The resolver sees to it that the token is that of `from`.
  ...own(
    'mergeUsers',
    { ...plain('from visitorToken'), into: ownUser },
    (_, args: { visitorToken?: string }, resolve) => {
      if (args.visitorToken === undefined) throw forbidden("A user needs the visitor's token to take their history.");
      return resolve(args);
    },
  ),
  ...forRoles('public')('newVisitor'),
  ...feed('upsertItems deleteItem hideItem showItem importFile'),
  ...admin(
    'addFacts removeFacts removeSource updateSettings setRules setDomain removeDomain setScenario removeScenario',
  ),
  ...admin('train evaluate enrich enrichAll acceptMatch rejectMatch refreshDocuments dropDocuments compact check'),
};

/** A type that is not named here is the admin's, with all its fields. */
export const RULES: Partial<Record<string, Partial<Record<string, Rule>>>> = {
  Query: QUERY,
  Mutation: MUTATION,
  Item: {
    ...DESCRIBED,
    ...read('image url price currency'),
    ...read('keyFacts allFacts', plain('first')),
    ...read('similarItems boughtTogether', RANKING),
    ...open('product variants', RANKING),
    ...admin('prospects'),
  },
  Resource: { ...DESCRIBED, ...open('item value') },
  User: {
    ...DESCRIBED,
    ...readOwn('recommendations predictedRating', { ...RANKING, item }),
    ...open('interests feedback export rejectedKinds rejectedReasons', { ...PAGE, ...plain('context origins') }),
    ...admin('similarUsers'),
  },
  Interest: open('topic weight context origin source restsOn'),
  PathStep: open('from predicate to inverse isClosed origin source premises'),
  Domain: {
    ...open('id label itemCount itemClasses ratingScale features', LANGUAGE),
    ...admin('userAttributes document unknownNames version'),
  },
  ItemConnection: { ...NARROWING, ...open('totalCount') },
  RecommendationConnection: { ...NARROWING, ...open('basis listId') },
  Row: open('scenario title titleLanguage list', LANGUAGE),
  FeedbackConnection: open('nodes edges pageInfo totalCount'),
  ItemEdge: open('cursor node'),
  RecommendationEdge: open('cursor node'),
  FeedbackEdge: open('cursor node'),
  PageInfo: open('hasNextPage hasPreviousPage startCursor endCursor'),
  Recommendation: { ...open('item score evidence pathCount reasonCount reasons', plain('first')), ...SOME_PATHS },
  Reason: { ...open('kind contribution sentence sentenceLanguage basedOn about pathCount', LANGUAGE), ...SOME_PATHS },
  RecommendationPath: open('kind contribution sentence sentenceLanguage steps because', LANGUAGE),
  Evidence: open('kind contribution'),
  Explanation: open('rank recommendation exclusions'),
  RatingPrediction: { ...open('value baseline pathCount'), ...SOME_PATHS },
  Basis: open('strategy history shares'),
  BasisShare: open('kind share'),
  BundlePart: open('domain nodes'),
  Feedback: open('id item kind value at context eventId order'),
  PropertyValues: open('property values isInferred'),
  DescribedProperty: open('property label type isMultiple role weight unit facet'),
  Facet: open('property label count min max valueCount values'),
  FacetValue: open('value label count'),
  Relaxation: open('changes matchCount token'),
  ConstraintChange: open('property min max sentence isOfRequirement isClosed'),
  RatingScale: open('min max'),
  Visitor: open('user token'),
  WriteResult: open('added removed'),
  ImportSummary: open('addedFacts addedFeedback removed skipped skipReasons notes'),
  _Service: open('sdl'),
};

export const mayAsk = (role: Role, queryField: string): boolean =>
  role === 'admin' || (RULES.Query?.[queryField]?.roles.includes(role) ?? false);
