import type { GraphQLSchema } from 'graphql';
import 'reflect-metadata';
import { buildSchemaSync } from 'type-graphql';
import { CatalogueResolver } from './catalogue.resolver.js';
import { describedResolvers } from './described.resolver.js';
import { callDirectly, queriesOf } from './direct-calls.js';
import { DomainResolver } from './domain.resolver.js';
import { EnrichmentResolver } from './enrichment.resolver.js';
import { ImportResolver } from './import.resolver.js';
import { narrowingResolvers } from './narrowing.resolver.js';
import { OverviewResolver } from './overview.resolver.js';
import {
  PageResolver,
  PathResolver,
  RatingResolver,
  ReasonResolver,
  RecommendationResolver,
} from './recommendation.resolver.js';
import { RowResolver, ScenarioResolver } from './scenario.resolver.js';
import { SettingsResolver } from './settings.resolver.js';
import { TrainingResolver } from './training.resolver.js';
import { UpkeepResolver } from './upkeep.resolver.js';
import { UserResolver } from './user.resolver.js';
import { WriteResolver } from './write.resolver.js';

/** Their queries and fields need only a `ReadContext`, so any thread can answer them. */
const READING = [
  RecommendationResolver,
  ReasonResolver,
  PathResolver,
  RatingResolver,
  PageResolver,
  DomainResolver,
  UserResolver,
  CatalogueResolver,
  RowResolver,
  ...describedResolvers,
  ...narrowingResolvers,
] as const;

/** Their queries read what only the writer's thread has, such as the state of training. */
const MANAGING = [
  WriteResolver,
  SettingsResolver,
  TrainingResolver,
  EnrichmentResolver,
  ImportResolver,
  ScenarioResolver,
  UpkeepResolver,
  OverviewResolver,
];

const MANAGING_QUERIES = queriesOf(MANAGING);

export const needsWriter = (queryField: string): boolean => MANAGING_QUERIES.has(queryField);

export function buildSchema(): GraphQLSchema {
  const schema = buildSchemaSync({
    resolvers: [...READING, ...MANAGING],
    validate: false,
    skipCheck: true,
  });
  callDirectly(schema);
  const query = schema.getQueryType();
  const mutation = schema.getMutationType();
  if (query)
    query.description =
      'Every answer is computed live. An ID is a plain id (42), a prefixed name (dbr:Jazz) or a full IRI.';
  if (mutation)
    mutation.description = 'Each mutation is atomic, on disk before it answers, and seen by the very next query.';
  return schema;
}
