import { Arg, Args, Ctx, FieldResolver, Mutation, Query, Resolver, Root } from 'type-graphql';
import { BundleArgs, BundlePart, DomainInput, Domain as DomainType } from '../schema/domain.type.js';
import { JsonScalar } from '../schema/scalars.js';
import { WriteResult } from '../schema/write.input.js';
import { given } from '../src/common/given.js';
import type { Domain } from '../src/recommend/results/domain.js';
import type { Context, ReadContext } from '../src/serve/access/request-context.js';
import { IdArg, LanguageArg, VersionArg } from './arguments.js';

@Resolver(() => DomainType)
export class DomainResolver {
  @Query(() => [DomainType], { description: 'The kinds of thing that are recommended.' })
  domains(@Ctx() { engine }: ReadContext) {
    return engine.domains;
  }

  @Query(() => [BundlePart], {
    description: 'Related items across domains. A domain with nothing related is left out.',
  })
  bundle(@Ctx() { engine }: ReadContext, @Args(() => BundleArgs) args: BundleArgs) {
    return engine.bundle(given(args));
  }

  @FieldResolver(() => String, { description: 'As declared, or that of its class.' })
  label(@Root() domain: Domain, @LanguageArg() language?: string) {
    return domain.label(given(language));
  }

  @FieldResolver(() => JsonScalar, { description: 'As `setDomain` takes it, with its version.' })
  document(@Root() { document, version }: Domain) {
    return { ...document, version };
  }

  @Mutation(() => DomainType, { description: 'Adds a domain, or replaces the one with its id.' })
  setDomain(
    @Ctx() { engine }: Context,
    @Arg('domain', () => DomainInput, { description: 'All of it.' }) domain: DomainInput,
  ) {
    return engine.setDomain({ ...given(domain), mapping: domain.mapping ?? undefined });
  }

  @Mutation(() => WriteResult, { description: 'Removes a declared domain. Its facts and feedback stay.' })
  removeDomain(@Ctx() { engine }: Context, @IdArg('id', 'The domain.') id: string, @VersionArg() version?: string) {
    return engine.execute({ type: 'removeDomain', id, version: given(version) });
  }
}
