import { Arg, Ctx, Mutation, Query, Resolver } from 'type-graphql';
import { ImportSummary, Preview, Upload } from '../schema/import.type.js';
import { given } from '../src/common/given.js';
import type { Context } from '../src/serve/access/request-context.js';

const FileArg = () => Arg('file', () => Upload, { description: 'The file, and how to read it.' });
const plain = (file: Upload) => ({ ...given(file), mapping: file.mapping ?? undefined });

@Resolver()
export class ImportResolver {
  @Query(() => Preview, { description: 'Shows how a file would be read, and stores nothing.' })
  preview(@Ctx() { engine }: Context, @FileArg() file: Upload) {
    return engine.uploads.preview(plain(file));
  }

  @Query(() => [[String]], {
    description: 'A table’s header and its first rows, before any mapping. Empty for other files.',
  })
  firstLines(@Ctx() { engine }: Context, @FileArg() file: Upload) {
    return engine.uploads.firstLines(plain(file));
  }

  @Mutation(() => ImportSummary, { description: 'Imports all of a file, or none of it.' })
  importFile(@Ctx() { engine }: Context, @FileArg() file: Upload) {
    return engine.importUpload(plain(file));
  }

  @Mutation(() => ImportSummary, { description: 'Removes every fact and event of one source.' })
  removeSource(
    @Ctx() { engine }: Context,
    @Arg('name', () => String, { description: 'One of `settings.sources`.' }) name: string,
  ) {
    return engine.removeSource(name);
  }
}
