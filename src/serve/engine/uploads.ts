import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import { at, badInput, quoted, remarkIn, SemrecError } from '../../common/errors.js';
import { firstLinesOf, readFiles, type FileOptions } from '../../ingest/importing/files.js';
import { planImport } from '../../ingest/importing/importer.js';
import { noting, SAMPLE_ROWS, type Reading } from '../../ingest/importing/readings.js';
import { EXTENSIONS, type Extension } from '../../ingest/readers/formats.js';
import {
  choicesIn,
  LISTED_REASONS,
  type ImportChoices,
  type ImportOptions,
  type ImportPart,
  type ImportPlan,
  type ImportSummary,
} from '../../knowledge/definitions/import.js';
import { familyOf, type MappingFamily, type TableMapping } from '../../knowledge/definitions/mapping.js';
import type { Writer } from '../../knowledge/writing/writer.js';
import { HeldFiles } from './held-files.js';
import type { Spool } from './spool.js';

/** A file that came in a request, or that is held from an earlier one. */
export interface Upload
  extends
    Omit<FileOptions, 'findMapping' | 'onProgress' | 'itemClasses' | 'format' | 'dryRun' | 'inPlainWords'>,
    ImportChoices {
  readonly name: string;
  readonly base64?: string;
  readonly id?: string;
  readonly format?: string;
  readonly itemClass?: string;
  readonly mapping?: unknown;
}

export type UploadPreview = Reading & ImportPlan;

interface Opened {
  readonly path: string;
  readonly options: FileOptions;
  readonly parts: (isDryRun: boolean) => AsyncIterable<ImportPart>;
}

const optionsOf = (upload: Upload): ImportOptions => ({
  ...choicesIn(upload),
  inPlainWords: true,
  itemClasses: upload.itemClass ? [upload.itemClass] : undefined,
});

function checkedFormat(format?: string): Extension | undefined {
  const known = EXTENSIONS.find((extension) => extension === format);
  if (format !== undefined && !known) throw badInput(`format: it is one of ${EXTENSIONS.join(', ')}`);
  return known;
}

/** Imports by way of the API. */
export class Uploads {
  readonly held: HeldFiles;

  constructor(
    private readonly writer: Writer,
    private readonly spool: Spool,
  ) {
    this.held = new HeldFiles(spool, () => writer.record.checkWritable());
  }

  firstLines(upload: Upload): Promise<(readonly string[])[]> {
    return this.#read(upload, ({ path, options }) => firstLinesOf(path, SAMPLE_ROWS, options));
  }

  preview(upload: Upload): Promise<UploadPreview> {
    return this.#read(upload, async ({ parts }) => {
      const readings: Reading[] = [];
      const plan = await planImport(this.writer, noting(parts(true), readings), optionsOf(upload));
      const unlisted = plan.skipReasons.length - LISTED_REASONS;
      const notes = [
        ...plan.skipReasons.slice(0, LISTED_REASONS),
        ...(unlisted > 0 ? [`${upload.name}: ${plan.skipped - LISTED_REASONS} more lines would be skipped.`] : []),
        ...plan.notes,
      ];
      return { ...readings[0], ...plan, notes };
    });
  }

  import(
    upload: Upload,
    run: (parts: AsyncIterable<ImportPart>, options: ImportOptions) => Promise<ImportSummary>,
  ): Promise<ImportSummary> {
    return this.#read(upload, ({ parts }) => run(parts(false), optionsOf(upload)));
  }

  /** Messages name the file as its sender does, and errors say which options would settle them. */
  async #read<T>(upload: Upload, work: (opened: Opened) => Promise<T>): Promise<T> {
    const { name, base64, id, mapping, format, ...rest } = upload;
    if (name !== basename(name) || !/^[^.\0][^\0]{0,199}$/.test(name))
      throw badInput(`${quoted(name)} is not the name of a file`);
    if ((base64 === undefined) === (id === undefined)) throw badInput('give either `base64` or `id`');
    const { checkedMapping } = await import('../../ingest/tables/mapping-file.js');
    const chosen = mapping === undefined ? undefined : at('mapping', () => checkedMapping(mapping));
    const findMapping = (source: string, family: MappingFamily) =>
      Promise.resolve(
        chosen && familyOf(chosen) === family ? chosen : this.writer.index.tables.settings.mappingOf(source, family),
      );
    const options = {
      ...rest,
      format: checkedFormat(format),
      itemClasses: optionsOf(upload).itemClasses,
      findMapping,
      inPlainWords: true,
    };
    if (id === undefined) this.writer.record.checkWritable();
    const folder = await this.spool.newPath();
    const path = join(folder, name);
    const plain = (text: string) => text.replaceAll(folder + sep, '');
    let drafted: TableMapping | undefined;
    async function* parts(dryRun: boolean): AsyncGenerator<ImportPart> {
      for await (const part of await readFiles([path], { ...options, dryRun })) {
        if (part.type === 'mapping') drafted = part.mapping;
        yield part.type === 'file'
          ? { ...part, name }
          : part.type === 'skipped'
            ? { ...part, reason: plain(part.reason) }
            : part;
      }
    }
    try {
      await mkdir(folder);
      await (id === undefined ? writeFile(path, base64 ?? '', 'base64') : this.held.linkTo(id, path));
      return await work({ path, options, parts });
    } catch (error) {
      if (!(error instanceof SemrecError)) throw error;
      const { message, cause, remedies } = remarkIn(error);
      const data = { cause: plain(cause).replace(/\.?$/, '.'), remedies, mapping: drafted };
      throw new SemrecError(error.code, plain(message), { data });
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}
