import { Arg, Args, Ctx, ID, Int, Mutation, Query, Resolver } from 'type-graphql';
import { DocumentConnection, MatchConnection } from '../schema/connection.type.js';
import {
  DocumentsArgs,
  EnrichAllArgs,
  EnrichArgs,
  EnrichmentForecast,
  EnrichmentProgress,
  EnrichResult,
  ForecastArgs,
  MatchesArgs,
} from '../schema/enrichment.type.js';
import { WriteResult } from '../schema/write.input.js';
import { given } from '../src/common/given.js';
import type { Context } from '../src/serve/access/request-context.js';

const UrlsArg = () =>
  Arg('urls', () => [ID], { nullable: true, description: 'Documents, or what they describe. Leave it out for all.' });

const ItemArg = () => Arg('item', () => ID, { description: 'An item that was looked for.' });
const IriArg = (usual: string) => Arg('iri', () => ID, { nullable: true, description: `By default, ${usual}.` });

@Resolver()
export class EnrichmentResolver {
  @Mutation(() => EnrichResult, {
    description: 'Fetches descriptions from the Web of Data, following links up to `depth` steps.',
  })
  enrich(@Ctx() { engine }: Context, @Args(() => EnrichArgs) args: EnrichArgs) {
    return engine.enricher.enrich(given(args));
  }

  @Mutation(() => EnrichResult, { description: 'As `enrich`, for every item and user.' })
  enrichAll(@Ctx() { engine }: Context, @Args(() => EnrichAllArgs) args: EnrichAllArgs) {
    return engine.enricher.enrich(given(args));
  }

  @Query(() => EnrichmentProgress, { nullable: true, description: 'Null where no enrichment is running.' })
  enrichment(@Ctx() { engine }: Context) {
    return engine.enricher.progress;
  }

  @Query(() => EnrichmentForecast, { description: 'About what such a run would cost. It sends nothing.' })
  enrichmentForecast(@Ctx() { engine }: Context, @Args(() => ForecastArgs) args: ForecastArgs) {
    return engine.enricher.forecast(given(args));
  }

  @Query(() => MatchConnection, { description: 'The items that were looked for at a web source, and what came of it.' })
  matches(@Ctx() { engine }: Context, @Args(() => MatchesArgs) args: MatchesArgs) {
    return engine.enricher.matches(given(args));
  }

  @Mutation(() => WriteResult, { description: 'Links an item to one of its candidates, or to any other IRI.' })
  acceptMatch(@Ctx() { engine }: Context, @ItemArg() item: string, @IriArg('its first candidate') iri?: string) {
    return engine.execute({ type: 'acceptMatch', item, iri: given(iri) });
  }

  @Mutation(() => WriteResult, { description: 'Takes a link or a candidate away. It is not offered again.' })
  rejectMatch(
    @Ctx() { engine }: Context,
    @ItemArg() item: string,
    @IriArg('its link, or else all of its candidates') iri?: string,
  ) {
    return engine.execute({ type: 'rejectMatch', item, iri: given(iri) });
  }

  @Query(() => DocumentConnection, { description: 'The cache of remote documents, by URL.' })
  documents(@Ctx() { engine }: Context, @Args(() => DocumentsArgs) args: DocumentsArgs) {
    return engine.enricher.documents(given(args));
  }

  @Mutation(() => EnrichResult, { description: 'Asks for cached documents again, however fresh they are.' })
  refreshDocuments(@Ctx() { engine }: Context, @UrlsArg() urls?: string[]) {
    return engine.enricher.refresh(given(urls));
  }

  @Mutation(() => Int, { description: 'Drops cached documents, and tells how many. Local facts and kept links stay.' })
  dropDocuments(@Ctx() { engine }: Context, @UrlsArg() urls?: string[]) {
    return engine.dropDocuments(given(urls));
  }
}
