import type { WriteResult } from '../model/change.js';
import { stepsOf, type Write } from '../model/command.js';
import { isVisitorIri } from '../model/visitor.js';
import type { Stamp } from '../store/journal.js';
import type { HeldFiles } from './held-files.js';
import { Writes } from './writes.js';

/**
 * Any held file may name a user who is deleted, so all of them go, on every node that applies the deletion. A visitor's
 * deletion leaves them to expire: anybody can be a visitor, and could otherwise keep the admin from ever importing.
 */
export class WritesErasingUploads extends Writes {
  constructor(
    private readonly held: HeldFiles,
    ...parts: ConstructorParameters<typeof Writes>
  ) {
    super(...parts);
  }

  override async apply(write: Write, stamp: Stamp): Promise<WriteResult> {
    const result = await super.apply(write, stamp);
    const deleted = stepsOf(write).flatMap(({ command }) => (command.type === 'deleteUser' ? command.id : []));
    if (deleted.some((id) => !isVisitorIri(this.writer.index.graph.ids.term(id, 'user')))) await this.held.dropAll();
    return result;
  }
}
